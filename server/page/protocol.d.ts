// Generated from docs/protocol.schema.json by npm run protocol.

/**
 * A message of the Cosweep protocol, in either direction.
 */
export type CosweepProtocolV1 = Request | Event;
/**
 * A message from a client.
 */
export type Request = {
  /**
   * If present, exactly one answer carries it.
   */
  id?: RequestId | null;
} & (
  | (Create & {
      type: "create";
    })
  | (Join & {
      type: "join";
    })
  | (Resume & {
      type: "resume";
    })
  | (Quick & {
      type: "quick";
    })
  | (EnterDaily & {
      type: "daily";
    })
  | (Target & {
      type: "reveal";
    })
  | (Target & {
      type: "chord";
    })
  | (SetMark & {
      type: "mark";
    })
  | (Restart & {
      type: "restart";
    })
  /**
   * Starts a game that waits for its host. A co-op game never does.
   */
  | {
      type: "begin";
    }
  | (SetPause & {
      type: "pause";
    })
  /**
   * Gives up the seat.
   */
  | {
      type: "leave";
    }
  | (Say & {
      type: "chat";
    })
  | (Point & {
      type: "cursor";
    })
  | (Rename & {
      type: "rename";
    })
  | (Remove & {
      type: "remove";
    })
  | (Lock & {
      type: "lock";
    })
  | (ChangeSettings & {
      type: "settings";
    })
  | (HandOver & {
      type: "host";
    })
  | (SetWatch & {
      type: "watch";
    })
  | (PickTeam & {
      type: "team";
    })
  /**
   * The host deals the players into even teams at random.
   */
  | {
      type: "shuffle";
    }
  | (AddBot & {
      type: "add_bot";
    })
  | (AskHint & {
      type: "hint";
    })
  | (AskHint & {
      type: "review";
    })
  | (AskRooms & {
      type: "rooms";
    })
  | (AskTop & {
      type: "top";
    })
  | (AskHistory & {
      type: "history";
    })
  | (AskRecording & {
      type: "recording";
    })
  | (AskMatch & {
      type: "match";
    })
  | (AskOwn & {
      type: "stats";
    })
  | (AskPlacing & {
      type: "placing";
    })
  | (AskDailyTop & {
      type: "daily_top";
    })
  | (AskTable & {
      type: "table";
    })
  | (AskOwn & {
      type: "share_identity";
    })
  | (ClaimIdentity & {
      type: "claim_identity";
    })
  /**
   * Asks for nothing but an answer, in or out of a room.
   */
  | {
      type: "ping";
    }
);
/**
 * An integer of the client's choice, signed or unsigned and of up to 64 bits, that the answer to
 * a request repeats.
 */
export type RequestId = number;
/**
 * A standard board.
 */
export type Preset =
  /**
   * 9x9 with 10 mines.
   */
  | "beginner"
  /**
   * 16x16 with 40 mines.
   */
  | "intermediate"
  /**
   * 16 rows by 30 columns with 99 mines.
   */
  | "expert";
/**
 * What the first reveal is promised.
 */
export type Start =
  /**
   * The cell is not a mine.
   */
  | "safe"
  /**
   * Nor are its neighbours, if the mines still fit on the rest of the board.
   */
  | "opening"
  /**
   * An opening from which logic alone clears the board.
   */
  | "no_guess";
/**
 * How a room's members play together.
 */
export type Mode =
  /**
   * One board and one pool of lives for everyone.
   */
  | "coop"
  /**
   * One layout, and a board for each player. The first to clear theirs wins.
   */
  | "race"
  /**
   * Two players take turns on one board, and the one who finds most of the mines wins.
   */
  | "duel";
/**
 * What a player has put on a closed cell.
 */
export type Mark =
  /**
   * Held to be a mine: reveals, chords and floods pass it by.
   */
  | "flag"
  /**
   * A reminder. The cell opens like an unmarked one.
   */
  | "question"
  /**
   * Nothing.
   */
  | "none";
/**
 * A member's public number, unique within its room. It is no secret, and proves nothing.
 */
export type PlayerId = number;
/**
 * How well and how fast a bot plays.
 */
export type Strength =
  /**
   * Slow, and careless when it has to guess.
   */
  | "easy"
  /**
   * About as fast as a regular player.
   */
  | "medium"
  /**
   * Fast, and it guesses as well as it can.
   */
  | "hard";
/**
 * A cell's row and column.
 */
export type At = [number, number];
/**
 * A message from the server.
 */
export type Event =
  | (Joined & {
      type: "joined";
    })
  | (Diff & {
      type: "diff";
    })
  | (NewGame & {
      type: "game";
    })
  | (Member & {
      type: "member";
    })
  | (Left & {
      type: "left";
    })
  | (Host & {
      type: "host";
    })
  | (Lock & {
      type: "lock";
    })
  | (Chat & {
      type: "chat";
    })
  | (Cursors & {
      type: "cursors";
    })
  | (Settings & {
      type: "settings";
    })
  | (MatchRules & {
      type: "rules";
    })
  | (Table & {
      type: "table";
    })
  | (Wall & {
      type: "wall";
    })
  | (Standings & {
      type: "standings";
    })
  | (Assisted & {
      type: "assisted";
    })
  | (Pause & {
      type: "pause";
    })
  | (Hint & {
      type: "hint";
    })
  | (Review & {
      type: "review";
    })
  | (Page & {
      type: "rooms";
    })
  | (Page2 & {
      type: "results";
    })
  | (Recording & {
      type: "recording";
    })
  | (MatchGames & {
      type: "match";
    })
  | (Statistics & {
      type: "stats";
    })
  | (Placing & {
      type: "placing";
    })
  | (DailyTop & {
      type: "daily_top";
    })
  | (IdentityCode & {
      type: "identity_code";
    })
  | (ClaimedIdentity & {
      type: "identity";
    })
  | (Accepted & {
      type: "ok";
    })
  | (Refused & {
      type: "error";
    });
/**
 * Row, column and text: the characters go left to right from that cell.
 */
export type Run = [number, number, string];
/**
 * A player's number, and a cell's row and column.
 */
export type PlayerAt = [PlayerId, number, number];
/**
 * How a match, or one racer's game, ended.
 */
export type Ending =
  /**
   * Every safe cell was opened.
   */
  | "cleared"
  /**
   * A mine took the last life.
   */
  | "mine"
  /**
   * The mines that were found decided a duel.
   */
  | "score"
  /**
   * A racer's time ran out.
   */
  | "time"
  /**
   * A player left, missed too many turns, or ended the match while behind.
   */
  | "forfeit"
  /**
   * The host ended the game before it was decided.
   */
  | "abandoned";
/**
 * What a match was for one player.
 */
export type Outcome =
  /**
   * Their side won.
   */
  | "won"
  /**
   * Another side won, or the mines did.
   */
  | "lost"
  /**
   * Their side did exactly as well as the others.
   */
  | "tied"
  /**
   * Their game was ended before it was decided.
   */
  | "abandoned";
/**
 * Why a game counts for no leaderboard.
 */
export type Unranked =
  /**
   * It was a race or a duel.
   */
  | "mode"
  /**
   * Its mines had been played before, or came from a seed.
   */
  | "repeat"
  /**
   * It was a daily board, and its day ended first.
   */
  | "late"
  /**
   * Its layout was given.
   */
  | "layout"
  /**
   * Its board wasn't a preset.
   */
  | "custom_board"
  /**
   * It had more than one life.
   */
  | "lives"
  /**
   * The board wasn't cleared.
   */
  | "not_won"
  /**
   * Someone took a hint.
   */
  | "hint"
  /**
   * The game was paused.
   */
  | "paused"
  /**
   * A bot made a move.
   */
  | "bot"
  /**
   * The board's 3BV was below the least for its preset.
   */
  | "too_easy"
  /**
   * The room or the server stores nothing.
   */
  | "not_stored"
  /**
   * Several seats played, but too few had an identity to tell a team from one person.
   */
  | "no_identity"
  /**
   * Release 0.1.0 didn't keep the reason, or a newer server has one that this client doesn't know.
   */
  | "unknown";
/**
 * How far a game has come.
 */
export type Status =
  /**
   * Nothing has been revealed, and the clock stands at zero.
   */
  | "ready"
  /**
   * The clock runs.
   */
  | "playing"
  /**
   * Every safe cell is open.
   */
  | "won"
  /**
   * No life is left.
   */
  | "lost";
/**
 * The `http` or `https` address under which a server's paths hang.
 */
export type ServerUrl = string;
/**
 * Eight random letters and digits: 39 bits, and the only key to an unlisted room.
 */
export type RoomCode = string;
/**
 * How far a race or a duel has come.
 */
export type Phase =
  /**
   * The match hasn't been begun.
   */
  | "waiting"
  /**
   * The players are chosen, and play starts in a moment.
   */
  | "countdown"
  /**
   * At least one of them is still playing.
   */
  | "running"
  /**
   * The match has its result.
   */
  | "over";
/**
 * A kind of move.
 */
export type Action = "reveal" | "chord" | "flag" | "question" | "unmark";
/**
 * The stable part of a refusal, for programs.
 */
export type ErrorCode =
  /**
   * Not a request that the server understands.
   */
  | "bad_request"
  /**
   * The board or the lives can't be played.
   */
  | "bad_board"
  /**
   * The cell is off the board.
   */
  | "out_of_bounds"
  /**
   * No room has that code.
   */
  | "no_such_room"
  /**
   * No recording has that uuid.
   */
  | "no_such_game"
  /**
   * No seat in the room has that token.
   */
  | "bad_token"
  /**
   * The connection must create, join or resume first.
   */
  | "not_in_room"
  /**
   * This member may not do that, or not now.
   */
  | "not_allowed"
  /**
   * The room has moved on to another game.
   */
  | "stale_game"
  /**
   * The game is won or lost.
   */
  | "game_over"
  /**
   * The room has no seat left.
   */
  | "room_full"
  /**
   * The server can't take this on now.
   */
  | "overloaded"
  /**
   * The server's stored copy of the room or the game is damaged. Asking again won't help.
   */
  | "damaged";

/**
 * The fields of `create`.
 */
export interface Create {
  /**
   * The first game's board.
   */
  board: BoardSpec;
  /**
   * The sender is a program, so no game that it plays in is ranked.
   */
  bot?: boolean;
  /**
   * Whether players may ask for hints. If absent, only in co-op.
   */
  hints?: boolean | null;
  /**
   * A secret that the client keeps. Results belong to it, not to the name.
   */
  identity?: string | null;
  /**
   * From 1 to 999; 1 if absent.
   */
  lives?: number | null;
  /**
   * `coop` if absent.
   */
  mode?: Mode | null;
  /**
   * What the others see the sender as.
   */
  name: string;
  /**
   * The lobby lists the room.
   */
  public?: boolean;
  /**
   * From 1 to 20 makes a race or a duel a tournament.
   */
  rounds?: number | null;
  /**
   * The room ends as soon as nobody is connected to it.
   */
  scratch?: boolean;
  /**
   * From 2 to 8 makes a race one between teams.
   */
  teams?: number | null;
  /**
   * A host who only watches sees every board live.
   */
  wall?: boolean;
  /**
   * The sender makes no moves.
   */
  watch?: boolean;
}
/**
 * One of: `preset`; `rows`, `cols` and `mines`; `layout`; `challenge`.
 */
export interface BoardSpec {
  /**
   * Only in `create`, and on its own: the recording whose board is to be played again.
   */
  challenge?: string | null;
  /**
   * From 1 to 1000.
   */
  cols?: number | null;
  /**
   * The row and column of a safe cell of the layout. A race opens there, and co-op shows it as
   * the place to start.
   */
  first?: [number, number] | null;
  /**
   * Up to 500 rows of up to 500 cells: `*` for a mine, `.` for a safe cell.
   */
  layout?: string[] | null;
  /**
   * At least one, and fewer than there are cells.
   */
  mines?: number | null;
  /**
   * A standard board.
   */
  preset?: Preset | null;
  /**
   * From 1 to 1000.
   */
  rows?: number | null;
  /**
   * Only in `create`, with a preset or a size: the same seed always gives the same mines.
   */
  seed?: number | null;
  /**
   * If absent: `opening` in co-op, `safe` in a duel, and in a race `no_guess` where the board
   * allows it. A layout ignores it.
   */
  start?: Start | null;
}
/**
 * The fields of `join`.
 */
export interface Join {
  /**
   * The sender is a program, so no game that it plays in is ranked.
   */
  bot?: boolean;
  /**
   * A secret that the client keeps. Results belong to it, not to the name.
   */
  identity?: string | null;
  /**
   * What the others see the sender as.
   */
  name: string;
  /**
   * The room's code, in any letter case.
   */
  room: string;
  /**
   * The sender makes no moves.
   */
  watch?: boolean;
}
/**
 * The fields of `resume`.
 */
export interface Resume {
  /**
   * Refuse, rather than take the seat from a connection that is still there.
   */
  if_away?: boolean;
  /**
   * The room's code, in any letter case.
   */
  room: string;
  /**
   * The secret from the seat's `joined`.
   */
  token: string;
}
/**
 * The fields of `quick`.
 */
export interface Quick {
  /**
   * A secret that the client keeps. Results belong to it, not to the name.
   */
  identity?: string | null;
  /**
   * `coop` if absent.
   *
   * @default "coop"
   */
  mode?: Mode;
  /**
   * What the others see the sender as.
   */
  name: string;
}
/**
 * The fields of `daily`.
 */
export interface EnterDaily {
  /**
   * The secret that the attempt belongs to.
   */
  identity: string;
  /**
   * What the leaderboard calls the sender.
   */
  name: string;
  /**
   * Which of today's boards.
   */
  preset: Preset;
}
/**
 * The fields of `reveal` and `chord`.
 */
export interface Target {
  /**
   * From 1 at the left.
   */
  col: number;
  /**
   * The number of the game that the move is meant for.
   */
  game?: number | null;
  /**
   * From 1 at the top.
   */
  row: number;
}
/**
 * The fields of `mark`.
 */
export interface SetMark {
  /**
   * From 1 at the left.
   */
  col: number;
  /**
   * The number of the game that the move is meant for.
   */
  game?: number | null;
  /**
   * What the cell shows afterwards.
   */
  mark: Mark;
  /**
   * From 1 at the top.
   */
  row: number;
}
/**
 * The fields of `restart`.
 */
export interface Restart {
  /**
   * The same as before if absent.
   */
  board?: BoardSpec | null;
  /**
   * The number of the game to replace, so that two players don't restart twice.
   */
  game?: number | null;
  /**
   * The same as before if absent.
   */
  lives?: number | null;
  /**
   * The same as before if absent.
   */
  mode?: Mode | null;
  /**
   * The new game has the mines of the finished one, and isn't ranked.
   */
  retry?: boolean;
  /**
   * From 1 to 20 starts a new tournament, and 0 ends the one under way. If absent, a tournament
   * goes on to its next round.
   */
  rounds?: number | null;
  /**
   * From 2 to 8, or 0 for no teams. If absent, a race keeps its teams.
   */
  teams?: number | null;
}
/**
 * The fields of `pause`, as a request.
 */
export interface SetPause {
  /**
   * The number of the game that is meant.
   */
  game?: number | null;
  /**
   * Whether the clock is to stand still. A game that has been paused is not ranked.
   */
  paused: boolean;
}
/**
 * The fields of `chat`.
 */
export interface Say {
  /**
   * One line, of up to 300 characters.
   */
  text: string;
}
/**
 * The fields of `cursor`.
 */
export interface Point {
  /**
   * From 1 at the left.
   */
  col: number;
  /**
   * From 1 at the top.
   */
  row: number;
}
/**
 * The fields of `rename`.
 */
export interface Rename {
  /**
   * What the others see the sender as.
   */
  name: string;
}
/**
 * The fields of `remove`.
 */
export interface Remove {
  /**
   * Who has to go.
   */
  player: PlayerId;
}
/**
 * The fields of `lock`, as a request and as an event.
 */
export interface Lock {
  /**
   * Whether `join` is refused. Members can always resume.
   */
  locked: boolean;
}
/**
 * The fields of `settings`, as a request. One that is absent stays as it is.
 */
export interface ChangeSettings {
  /**
   * Whether players may ask for hints.
   */
  hints?: boolean | null;
  /**
   * Whether the lobby lists the room.
   */
  public?: boolean | null;
  /**
   * Whether a host who only watches sees every board live.
   */
  wall?: boolean | null;
}
/**
 * The fields of `host`, as a request.
 */
export interface HandOver {
  /**
   * The new host, who must be connected. They may be a watcher.
   */
  player: PlayerId;
}
/**
 * The fields of `watch`.
 */
export interface SetWatch {
  /**
   * Whether the sender makes no moves from now on. A host who watches stays the host.
   */
  watch: boolean;
}
/**
 * The fields of `team`.
 */
export interface PickTeam {
  /**
   * From 1.
   */
  team: number;
}
/**
 * The fields of `add_bot`.
 */
export interface AddBot {
  /**
   * `medium` if absent.
   *
   * @default "medium"
   */
  strength?: Strength;
}
/**
 * The fields of `hint` and `review`, as requests.
 */
export interface AskHint {
  /**
   * The number of the game that is meant.
   */
  game?: number | null;
  /**
   * Where the player is looking, so that a hint is near.
   */
  near?: At | null;
}
/**
 * The fields of `rooms`, as a request.
 */
export interface AskRooms {
  /**
   * From 1, the default.
   */
  page?: number | null;
}
/**
 * The fields of `top`.
 */
export interface AskTop {
  /**
   * A player's secret, to have their entries marked as `yours`.
   */
  identity?: string | null;
  /**
   * From 1, the default.
   */
  page?: number | null;
  /**
   * The board.
   */
  preset: Preset;
  /**
   * `opening` if absent.
   *
   * @default "opening"
   */
  start?: Start;
  /**
   * Games of several players, rather than of one.
   */
  team?: boolean;
}
/**
 * The fields of `history`.
 */
export interface AskHistory {
  /**
   * The secret that the games were played under.
   */
  identity: string;
  /**
   * From 1, the default.
   */
  page?: number | null;
}
/**
 * The fields of `recording`, as a request.
 */
export interface AskRecording {
  /**
   * From the game's result.
   */
  game: string;
}
/**
 * The fields of `match`, as a request.
 */
export interface AskMatch {
  /**
   * The `match` of a race's result.
   */
  match: string;
}
/**
 * The fields of `stats` and `share_identity`, as requests.
 */
export interface AskOwn {
  /**
   * The secret that the games were played under.
   */
  identity: string;
}
/**
 * The fields of `placing`, as a request.
 */
export interface AskPlacing {
  /**
   * The `recording` of a game's result.
   */
  game: string;
  /**
   * The secret that it was played under.
   */
  identity: string;
}
/**
 * The fields of `daily_top`, as a request.
 */
export interface AskDailyTop {
  /**
   * A day in UTC, as in `2027-01-31`. Today if absent.
   */
  day?: string | null;
  /**
   * A player's secret, to get their own attempt and streak.
   */
  identity?: string | null;
  /**
   * From 1, the default.
   */
  page?: number | null;
  /**
   * Which of the day's boards.
   */
  preset: Preset;
}
/**
 * The fields of `table`, as a request.
 */
export interface AskTable {
  /**
   * From the table that a room has sent.
   */
  tournament: string;
}
/**
 * The fields of `claim_identity`.
 */
export interface ClaimIdentity {
  /**
   * In any letter case, with or without spaces and hyphens.
   */
  code: string;
}
/**
 * The fields of `joined`.
 */
export interface Joined {
  /**
   * The room's latest chat, oldest first.
   */
  chat?: Chat[];
  /**
   * The current game.
   */
  game: Snapshot;
  /**
   * Null while the room has no player.
   */
  host?: PlayerId | null;
  /**
   * The request that this answers.
   */
  id?: RequestId | null;
  /**
   * For a client on the server's own machine: where the local network reaches the server.
   */
  lan_url?: ServerUrl | null;
  /**
   * The id of this member's last `chat`.
   */
  last_chat_id?: RequestId | null;
  /**
   * The id of this member's last request that changed a board.
   */
  last_id?: RequestId | null;
  /**
   * How many lives each game starts with.
   */
  lives: number;
  /**
   * The room takes no newcomers.
   */
  locked?: boolean;
  /**
   * How the members play together.
   */
  mode: Mode;
  /**
   * Every member, watchers too, in the order of their arrival.
   */
  players: Member[];
  /**
   * The address that the operator wants in invitations.
   */
  public_url?: ServerUrl | null;
  /**
   * Quick play opened this race or duel. It begins by itself, and any player may ask for the rematch.
   */
  quick?: boolean;
  /**
   * The code that others join with.
   */
  room: RoomCode;
  /**
   * The next `diff` or `game` has this plus one.
   */
  seq: number;
  /**
   * What the host has chosen.
   *
   * @default {"hints":false,"public":false}
   */
  settings?: Settings;
  /**
   * Present in a race or a duel.
   */
  standings?: Standings | null;
  /**
   * Present in a tournament.
   */
  table?: Table | null;
  /**
   * How many teams a race has, if it has any.
   */
  teams?: number | null;
  /**
   * The secret that resumes this seat.
   */
  token: string;
  /**
   * The receiver's public number.
   */
  you: PlayerId;
}
/**
 * The fields of `chat`.
 */
export interface Chat {
  /**
   * Who spoke.
   */
  by: PlayerId;
  /**
   * The id that `by` gave the request.
   */
  id?: RequestId | null;
  /**
   * Their name at the time.
   */
  name: string;
  /**
   * What they said.
   */
  text: string;
}
/**
 * A whole game, as its players see it.
 */
export interface Snapshot {
  /**
   * Someone has taken a hint.
   */
  assisted?: boolean;
  /**
   * Covers every cell that isn't `#`.
   */
  cells: Run[];
  /**
   * The board's width.
   */
  cols: number;
  /**
   * Present on a daily board: its day in UTC, as in `2027-01-31`.
   */
  daily?: string | null;
  /**
   * The safe cell that a given layout is meant to start from, if it names one.
   */
  first?: At | null;
  /**
   * Who planted which flag, for up to 10,000 flags.
   */
  flags?: PlayerAt[];
  /**
   * How many more mines it takes to lose.
   */
  lives_left: number;
  /**
   * How many mines the board has.
   */
  mines: number;
  /**
   * The mine counter: mines less flags and hits. It can be negative.
   */
  mines_left: number;
  /**
   * Counts the room's games from 1.
   */
  number: number;
  /**
   * The clock stands still. Clients hide the board meanwhile.
   */
  paused?: boolean;
  /**
   * Present if the mines have been played before, or come from a seed. The game isn't ranked.
   */
  repeat?: Repeat | null;
  /**
   * Present once the game is over.
   */
  result?: BoardResult | null;
  /**
   * The board's height.
   */
  rows: number;
  /**
   * The rule for the first reveal. A given layout has none.
   */
  start?: Start | null;
  /**
   * How far the game has come.
   */
  status: Status;
  /**
   * The clock when this was sent.
   */
  time_ms: number;
}
/**
 * What is known of the earlier game on a board that is played again.
 */
export interface Repeat {
  /**
   * Who played most of that game.
   */
  name?: string | null;
  /**
   * The time to beat, if that game cleared the board.
   */
  time_ms?: number | null;
}
/**
 * The figures of a finished game.
 */
export interface BoardResult {
  /**
   * Someone took a hint.
   */
  assisted?: boolean;
  /**
   * The board's 3BV: the fewest reveals that clear it.
   */
  bbbv: number;
  /**
   * Present if the board was lost: how much of its 3BV had been opened.
   */
  bbbv_solved?: number | null;
  /**
   * How the match ended.
   */
  ending?: Ending;
  /**
   * The mines that were hit, in order.
   */
  hits?: Hit[];
  /**
   * The id of a race or a duel, which is the same for everyone who took part.
   */
  match?: string | null;
  /**
   * Every player of a race or a duel, best first.
   */
  places?: Place[];
  /**
   * How long clearing a lost board would have taken at the same pace. Absent if nothing was solved.
   */
  projected_ms?: number | null;
  /**
   * Whether the game counts for a leaderboard.
   *
   * @default false
   */
  ranked?: boolean;
  /**
   * Present if the board was cleared.
   */
  rates?: Rates | null;
  /**
   * Present if the game is stored. A racer gets theirs once the race is over.
   */
  recording?: string | null;
  /**
   * Who opened how much, most first, for up to 100 players.
   */
  shares: Share[];
  /**
   * From the first reveal to the end.
   */
  time_ms: number;
  /**
   * Why it doesn't.
   */
  unranked?: Unranked | null;
  /**
   * In a race or a duel, once there is one.
   */
  winner?: PlayerId | null;
}
/**
 * A mine that cost a life.
 */
export interface Hit {
  /**
   * The mine.
   */
  at: At;
  /**
   * The number that they chorded, misled by a wrong flag. Absent if they revealed the mine.
   */
  chord?: At | null;
  /**
   * Their name at the time.
   */
  name: string;
  /**
   * Who hit it.
   */
  player: PlayerId;
}
/**
 * One player's result in a race or a duel.
 */
export interface Place {
  /**
   * They took a hint.
   */
  assisted?: boolean;
  /**
   * How their own game ended. In a duel this is how the match ended.
   */
  ending: Ending;
  /**
   * Their name at the start.
   */
  name: string;
  /**
   * What the match was for them.
   */
  outcome: Outcome;
  /**
   * From 1. Players who did equally well share a place.
   */
  place: number;
  /**
   * The player's number in the room.
   */
  player: PlayerId;
  /**
   * Safe cells opened in a race; mines found in a duel.
   */
  score: number;
  /**
   * Their team, from 1, in a race between teams. Teammates share all that follows.
   */
  team?: number | null;
}
/**
 * How well a board was cleared.
 */
export interface Rates {
  /**
   * 3BV a second.
   */
  bbbv_per_s: number;
  /**
   * How many reveals, chords and marks were sent. Release 0.1.0 didn't count them, so a game
   * that began under it has only its throughput.
   */
  clicks?: number | null;
  /**
   * 3BV for each reveal, chord and mark that was sent. Above 1 takes chords. Without `clicks`,
   * this only repeats the throughput.
   */
  efficiency: number;
  /**
   * 3BV for each click that changed the board. A recording that release 0.1.0 saved lacks this.
   *
   * @default 0
   */
  throughput?: number;
}
/**
 * One player's part in a game.
 */
export interface Share {
  /**
   * How many safe cells they opened.
   */
  cells: number;
  /**
   * How many of their flags stood on mines at the end.
   */
  flags: number;
  /**
   * The mines that they hit, and their flags that stood on safe cells.
   */
  mistakes: number;
  /**
   * Their name when they last moved.
   */
  name: string;
  /**
   * Their number. They may have left since.
   */
  player: PlayerId;
}
/**
 * Someone with a seat in a room.
 */
export interface Member {
  /**
   * They aren't connected, and may resume.
   */
  away?: boolean;
  /**
   * They are a program.
   */
  bot?: boolean;
  /**
   * Which of eight colours is theirs, from 0. A watcher has none.
   */
  colour?: number | null;
  /**
   * Their own choice, and so not unique.
   */
  name: string;
  /**
   * Their public number.
   */
  player: PlayerId;
  /**
   * Their team, from 1, if the room has teams and they play.
   */
  team?: number | null;
  /**
   * They make no moves.
   */
  watch?: boolean;
}
/**
 * The fields of `settings`, as an event.
 */
export interface Settings {
  /**
   * Whether players may ask for hints.
   */
  hints: boolean;
  /**
   * Whether the lobby lists the room.
   */
  public: boolean;
  /**
   * Whether a host who only watches sees every board live.
   */
  wall?: boolean;
}
/**
 * The fields of `standings`. Each replaces the last.
 */
export interface Standings {
  /**
   * How the match ended.
   */
  ending?: Ending;
  /**
   * The score that wins.
   */
  goal: number;
  /**
   * The id of a race or a duel, which is the same for everyone who took part.
   */
  match?: string | null;
  /**
   * The time left of the countdown, of the turn, or to finish a race that has a winner. While
   * quick play is waiting, it is the time until the countdown.
   */
  ms_left?: number | null;
  /**
   * In a duel room with more than two players: who is first in line to play.
   */
  next?: PlayerId | null;
  /**
   * How far it has come.
   */
  phase: Phase;
  /**
   * Every player of a race or a duel, best first.
   */
  places?: Place[];
  /**
   * Best first. Until the countdown: those who would play.
   */
  players: Standing[];
  /**
   * Whose turn it is in a duel.
   */
  turn?: PlayerId | null;
  /**
   * Absent in a tie, and if nobody clears the board.
   */
  winner?: PlayerId | null;
}
/**
 * One entrant.
 */
export interface Standing {
  /**
   * The racer has taken a hint.
   */
  assisted?: boolean;
  /**
   * Once a race is over: the racer's board.
   */
  cells?: Run[];
  /**
   * Their name at the start.
   */
  name: string;
  /**
   * Their number. They may have left since.
   */
  player: PlayerId;
  /**
   * Once a stored race is over: its recording.
   */
  recording?: string | null;
  /**
   * Safe cells opened in a race; mines found in a duel.
   */
  score: number;
  /**
   * How their own game stands.
   */
  status: Status;
  /**
   * Their team, from 1, in a race between teams. Teammates follow each other and have the same
   * figures, but only the first has the `cells`.
   */
  team?: number | null;
  /**
   * How long a racer took to clear the board.
   */
  time_ms?: number | null;
  /**
   * The games that they have won in this room.
   */
  wins: number;
}
/**
 * The fields of `table`, as an event. Each replaces the last.
 */
export interface Table {
  /**
   * The last round is over, or the host has ended the tournament.
   */
  finished?: boolean;
  /**
   * The request that this answers.
   */
  id?: RequestId | null;
  /**
   * `race` or `duel`.
   */
  mode: Mode;
  /**
   * Those that have started, in order. The last may still be running.
   */
  played: Round[];
  /**
   * How many rounds the host has set.
   */
  rounds: number;
  /**
   * Everyone who has been in a round, best first.
   */
  rows: TableRow[];
  /**
   * The server keeps the table, so its link works once a round has started.
   */
  stored?: boolean;
  /**
   * Names the tournament in its link.
   */
  tournament: string;
}
/**
 * A round that has started.
 */
export interface Round {
  /**
   * Once a stored race is over: its id, for playing it back.
   */
  match?: string | null;
  /**
   * Every game of the round has its result.
   */
  over: boolean;
}
/**
 * One player's line in a table. Players are ranked by `points`, and then by the tie-breaks of the
 * tournament's mode, in the order of the fields here.
 */
export interface TableRow {
  /**
   * In races: how many boards they cleared. More is better.
   */
  cleared?: number | null;
  /**
   * In duels: how many mines they found. More is better.
   */
  mines_found?: number | null;
  /**
   * Their name at the start of their latest round.
   */
  name: string;
  /**
   * In duels: the sum of their opponents' points, known as the Buchholz score. More is better.
   */
  opponents_points?: number | null;
  /**
   * From 1. Players whom no tie-break separates share a place.
   */
  place: number;
  /**
   * Their number in the room. They may have left since.
   */
  player: PlayerId;
  /**
   * The sum over their rounds.
   */
  points: number;
  /**
   * One for each round that has started, and null for a round that they weren't in.
   */
  results: (RoundResult | null)[];
  /**
   * In races: their total time on those boards. Less is better.
   */
  time_ms?: number | null;
}
/**
 * How one player did in one round.
 */
export interface RoundResult {
  /**
   * They had no opponent.
   */
  bye?: boolean;
  /**
   * They had the first turn of their duel.
   */
  first_turn?: boolean;
  /**
   * They left or walked away, which earns nothing.
   */
  forfeit?: boolean;
  /**
   * The mines that they found, once their duel is over.
   */
  mines_found?: number | null;
  /**
   * The `player` of their opponent's row, in a duel.
   */
  opponent?: PlayerId | null;
  /**
   * Absent until their match is over. A bye counts as `won`.
   */
  outcome?: Outcome | null;
  /**
   * Their place in a race, from 1.
   */
  place?: number | null;
  /**
   * What it earned them. It is 0 until their match is over.
   */
  points: number;
  /**
   * Their duel's recording, once it is over and if it is stored.
   */
  recording?: string | null;
  /**
   * Their time, if they cleared a race's board.
   */
  time_ms?: number | null;
}
/**
 * The fields of `diff`. Those that are optional come when they change.
 */
export interface Diff {
  /**
   * The cell that was revealed, chorded or marked.
   */
  at: At;
  /**
   * Who made the move.
   */
  by: PlayerId;
  /**
   * Covers the cells that changed.
   */
  cells: Run[];
  /**
   * The id that `by` gave the request.
   */
  id?: RequestId | null;
  /**
   * How many more mines it takes to lose.
   */
  lives_left?: number | null;
  /**
   * The mine counter.
   */
  mines_left?: number | null;
  /**
   * Present if the move ended the game.
   */
  result?: BoardResult | null;
  /**
   * One above the last.
   */
  seq: number;
  /**
   * How far the game has come.
   */
  status?: Status | null;
}
/**
 * The fields of `game`.
 */
export interface NewGame {
  /**
   * Who restarted.
   */
  by: PlayerId;
  /**
   * The new game.
   */
  game: Snapshot;
  /**
   * The id that `by` gave the request.
   */
  id?: RequestId | null;
  /**
   * One above the last.
   */
  seq: number;
}
/**
 * The fields of `left`.
 */
export interface Left {
  /**
   * Who is gone. The number is never used again.
   */
  player: PlayerId;
}
/**
 * The fields of `host`.
 */
export interface Host {
  /**
   * The new host; null if no player is left.
   */
  player?: PlayerId | null;
}
/**
 * The fields of `cursors`.
 */
export interface Cursors {
  /**
   * The latest place of each cursor that has moved.
   */
  cursors: PlayerAt[];
}
/**
 * The fields of `rules`.
 */
export interface MatchRules {
  /**
   * How many lives each game starts with.
   */
  lives: number;
  /**
   * How the members play together.
   */
  mode: Mode;
  /**
   * How many rounds the tournament has, if there is one.
   */
  rounds?: number | null;
  /**
   * How many teams a race has, if it has any.
   */
  teams?: number | null;
}
/**
 * The fields of `wall`: the boards of a race, or of a tournament's duels, that have changed.
 * After a `joined`, it has them all.
 */
export interface Wall {
  /**
   * Each replaces any earlier board with its `index`. They have the size of the room's board.
   */
  boards: WallBoard[];
  /**
   * The number of the game. The boards of an earlier game are to be forgotten.
   */
  game: number;
}
/**
 * One board on the wall, as its players see it.
 */
export interface WallBoard {
  /**
   * Covers every cell that isn't `#`.
   */
  cells: Run[];
  /**
   * Its place on the wall, which is the same throughout a game.
   */
  index: number;
  /**
   * One racer, a team, or two duellists.
   */
  players: WallPlayer[];
  /**
   * How far its game has come.
   */
  status: Status;
  /**
   * The team that plays it, from 1.
   */
  team?: number | null;
}
/**
 * Someone who plays a board on the wall.
 */
export interface WallPlayer {
  /**
   * Their name at the start.
   */
  name: string;
  /**
   * Their number in the room.
   */
  player: PlayerId;
  /**
   * Safe cells that their side has opened in a race; mines that they have found in a duel.
   */
  score: number;
}
/**
 * The fields of `assisted`.
 */
export interface Assisted {
  /**
   * Who asked for the hint.
   */
  player: PlayerId;
}
/**
 * The fields of `pause`, as an event.
 */
export interface Pause {
  /**
   * Whether the clock stands still. Clients hide the board meanwhile.
   */
  paused: boolean;
  /**
   * What the clock shows.
   */
  time_ms: number;
}
/**
 * The fields of `hint`, as an event.
 */
export interface Hint {
  /**
   * The cell to reveal.
   */
  at: At;
  /**
   * The request that this answers.
   */
  id?: RequestId | null;
  /**
   * The mines that they prove on the way.
   */
  mines?: At[];
  /**
   * The proof also takes the count of the mines that are left.
   */
  needs_total?: boolean;
  /**
   * The open cells that prove it safe.
   */
  numbers?: At[];
  /**
   * Its chance of being a mine. Above 0, no cell is safe, and this is the best guess.
   */
  risk: number;
}
/**
 * The fields of `review`, as an event.
 */
export interface Review {
  /**
   * What the losing move took on.
   */
  gamble: Gamble;
  /**
   * The request that this answers.
   */
  id?: RequestId | null;
}
/**
 * A move that wasn't certain to be safe.
 */
export interface Gamble {
  /**
   * Its chance of a mine; for a chord, that of the riskiest cell.
   */
  risk: number;
  /**
   * A cell that was safe. Absent if none was, and the guess was forced.
   */
  safe?: At | null;
}
/**
 * The fields of `rooms` and `results`, as events.
 */
export interface Page {
  /**
   * Up to 50.
   */
  entries: PublicRoom[];
  /**
   * The request that this answers.
   */
  id?: RequestId | null;
  /**
   * Whether there is a page after this one.
   */
  more: boolean;
  /**
   * From 1.
   */
  page: number;
}
/**
 * A room in the lobby.
 */
export interface PublicRoom {
  /**
   * The board's width.
   */
  cols: number;
  /**
   * The host's name.
   */
  host: string;
  /**
   * How many mines the board has.
   */
  mines: number;
  /**
   * How its members play together.
   */
  mode: Mode;
  /**
   * Those who are connected, bots included.
   */
  players: number;
  /**
   * Its code.
   */
  room: RoomCode;
  /**
   * The board's height.
   */
  rows: number;
  /**
   * How far its game has come.
   */
  status: Status;
  /**
   * Those who are connected.
   */
  watchers: number;
}
/**
 * The fields of `rooms` and `results`, as events.
 */
export interface Page2 {
  /**
   * Up to 50.
   */
  entries: GameSummary[];
  /**
   * The request that this answers.
   */
  id?: RequestId | null;
  /**
   * Whether there is a page after this one.
   */
  more: boolean;
  /**
   * From 1.
   */
  page: number;
}
/**
 * A finished game, on a leaderboard or in a history.
 */
export interface GameSummary {
  /**
   * Someone took a hint.
   */
  assisted?: boolean;
  /**
   * The board's 3BV.
   */
  bbbv: number;
  /**
   * The board's width.
   */
  cols: number;
  /**
   * Present on a daily board: its day in UTC. The recording is refused until that day ends.
   */
  daily?: string | null;
  /**
   * How the match ended.
   */
  ending?: Ending;
  /**
   * When it ended, in seconds since 1970.
   */
  finished: number;
  /**
   * Its recording.
   */
  game: string;
  /**
   * The id of a race or a duel, which is the same for everyone who took part.
   */
  match?: string | null;
  /**
   * How many mines the board has.
   */
  mines: number;
  /**
   * How it was played.
   */
  mode: Mode;
  /**
   * In a history: what the match was for the identity that asked.
   */
  outcome?: Outcome | null;
  /**
   * In a history, after a race or a duel: the place of the identity that asked, from 1.
   */
  place?: number | null;
  /**
   * Every player of a race or a duel, best first.
   */
  places?: Place[];
  /**
   * Up to 20 of those who played.
   */
  players: Credited[];
  /**
   * Whether the game counts for a leaderboard.
   *
   * @default false
   */
  ranked?: boolean;
  /**
   * Present if the board was cleared.
   */
  rates?: Rates | null;
  /**
   * The board's height.
   */
  rows: number;
  /**
   * The board's status, `won` or `lost`. It doesn't say who won a race or a duel.
   */
  status: Status;
  /**
   * From the first reveal to the end.
   */
  time_ms: number;
  /**
   * Why it doesn't.
   */
  unranked?: Unranked | null;
  /**
   * On a leaderboard: the identity that asked is among the `players`.
   */
  yours?: boolean;
}
/**
 * Someone who played in a game.
 */
export interface Credited {
  /**
   * Their name at the time.
   */
  name: string;
  /**
   * Their number in the room.
   */
  player: PlayerId;
  /**
   * Eight characters that follow from their identity, and tell namesakes apart.
   */
  tag?: string | null;
}
/**
 * A finished game, with all that it takes to show it again. It needs no rules to play back.
 */
export interface Recording {
  /**
   * The cell to start from when the layout is played again.
   */
  first?: At | null;
  /**
   * The version of this format: 1.
   */
  format: number;
  /**
   * The request that this answers.
   */
  id?: RequestId | null;
  /**
   * Rows of `*` and `.`. A duel that ended before its first reveal has none.
   */
  layout: string[];
  /**
   * How many lives the game started with.
   */
  lives: number;
  /**
   * The moves that changed the board, in order.
   */
  moves: RecordedMove[];
  /**
   * As the players saw it.
   */
  result: BoardResult;
  /**
   * The rule for the first reveal. A given layout has none.
   */
  start?: Start | null;
  /**
   * What was played, and by whom.
   */
  summary: GameSummary;
  /**
   * The game was played under release 0.1.0, which kept only its first 10,000 moves.
   */
  truncated?: boolean;
}
/**
 * One move of a recording.
 */
export interface RecordedMove {
  /**
   * What they did.
   */
  action: Action;
  /**
   * To which cell.
   */
  at: At;
  /**
   * Who made it.
   */
  by: PlayerId;
  /**
   * Covers the cells that changed.
   */
  cells: Run[];
  /**
   * Present if the move wasn't certain to be safe.
   */
  gamble?: Gamble | null;
  /**
   * The mine counter afterwards.
   */
  mines_left: number;
  /**
   * The clock when it was made.
   */
  time_ms: number;
  /**
   * The position was too costly to judge, so a missing `gamble` says nothing.
   */
  unjudged?: boolean;
}
/**
 * The fields of `match`, as an event.
 */
export interface MatchGames {
  /**
   * One for each board, in the order of their places. They don't repeat the match's result.
   */
  games: GameSummary[];
  /**
   * The request that this answers.
   */
  id?: RequestId | null;
  /**
   * How the match ended.
   */
  result: MatchResult;
}
/**
 * The one result of a co-op game, a race or a duel.
 */
export interface MatchResult {
  /**
   * How the match ended.
   */
  ending: Ending;
  /**
   * The id of a race or a duel, which is the same for everyone who took part.
   */
  match?: string | null;
  /**
   * Every player of a race or a duel, best first.
   */
  places?: Place[];
}
/**
 * The fields of `stats`, as an event.
 */
export interface Statistics {
  /**
   * How many were ended before they were decided.
   */
  abandoned: number;
  /**
   * How many games a mine ended while another cell was certain to be safe.
   */
  avoidable_losses: number;
  /**
   * The most wins in a row.
   */
  best_streak: number;
  /**
   * Up to 50 boards, starting with the one that was played last.
   */
  boards: BoardStatistics[];
  /**
   * How many games a mine ended when there was no choice but to guess.
   */
  forced_losses: number;
  /**
   * How many there were, whatever their outcome.
   */
  games: number;
  /**
   * The request that this answers.
   */
  id?: RequestId | null;
  /**
   * The wins since the last game that wasn't won.
   */
  streak: number;
  /**
   * How many the player won.
   */
  wins: number;
}
/**
 * A player's games on one kind of board, in one mode.
 */
export interface BoardStatistics {
  /**
   * How many were ended before they were decided.
   */
  abandoned: number;
  /**
   * How many games a mine ended while another cell was certain to be safe.
   */
  avoidable_losses: number;
  /**
   * The best of each figure over those games.
   */
  best?: Performance | null;
  /**
   * The five fastest of those games, fastest first. Their recordings don't expire.
   */
  best_games: BestGame[];
  /**
   * The most wins in a row.
   */
  best_streak: number;
  /**
   * The board's width.
   */
  cols: number;
  /**
   * How many games a mine ended when there was no choice but to guess.
   */
  forced_losses: number;
  /**
   * How many there were, whatever their outcome.
   */
  games: number;
  /**
   * The means over the games whose times count. Absent if there is none.
   */
  mean?: Performance | null;
  /**
   * How many mines the board has.
   */
  mines: number;
  /**
   * How it was played.
   */
  mode: Mode;
  /**
   * All the games from first to last, in up to 40 groups, for a chart.
   */
  progress: Period[];
  /**
   * The board's height.
   */
  rows: number;
  /**
   * The rule for the first reveal. Given and repeated layouts have none.
   */
  start?: Start | null;
  /**
   * The wins since the last game that wasn't won.
   */
  streak: number;
  /**
   * How many the player won.
   */
  wins: number;
}
/**
 * How fast and how well boards were cleared.
 */
export interface Performance {
  /**
   * 3BV a second.
   */
  bbbv_per_s: number;
  /**
   * 3BV for each reveal, chord and mark that was sent.
   */
  efficiency: number;
  /**
   * From the first reveal to the end.
   */
  time_ms: number;
}
/**
 * One of a player's fastest games.
 */
export interface BestGame {
  /**
   * 3BV a second.
   */
  bbbv_per_s: number;
  /**
   * 3BV for each reveal, chord and mark that was sent.
   */
  efficiency: number;
  /**
   * When it ended, in seconds since 1970.
   */
  finished: number;
  /**
   * Its recording.
   */
  game: string;
  /**
   * From the first reveal to the end.
   */
  time_ms: number;
}
/**
 * Some games that followed one another.
 */
export interface Period {
  /**
   * When the last of them ended, in seconds since 1970.
   */
  finished: number;
  /**
   * How many there were.
   */
  games: number;
  /**
   * The means over those whose times count. Absent if there is none.
   */
  mean?: Performance | null;
  /**
   * How many the player won.
   */
  wins: number;
}
/**
 * The fields of `placing`, as an event: how a game compares with the player's others, and with
 * other players' games.
 */
export interface Placing {
  /**
   * The request that this answers.
   */
  id?: RequestId | null;
  /**
   * The time of the fastest of the player's other games on this kind of board.
   */
  other_best_ms?: number | null;
  /**
   * Its place among the player's five fastest games on this kind of board, from 1.
   */
  own_rank?: number | null;
  /**
   * No game of the player on this kind of board is faster.
   */
  personal_best?: boolean;
  /**
   * Its place on its leaderboard, from 1. A leaderboard has only each player's best game, so
   * a slower one has none.
   */
  rank?: number | null;
}
/**
 * The fields of `daily_top`, as an event.
 */
export interface DailyTop {
  /**
   * Its longest streak.
   */
  best_streak: number;
  /**
   * The day in UTC, as in `2027-01-31`.
   */
  day: string;
  /**
   * Up to 50.
   */
  entries: DailyLeader[];
  /**
   * The request that this answers.
   */
  id?: RequestId | null;
  /**
   * Whether there is a page after this one.
   */
  more: boolean;
  /**
   * Its attempt, once that has had its first reveal.
   */
  own?: DailyAttempt | null;
  /**
   * From 1.
   */
  page: number;
  /**
   * How many players have finished their attempt, won or lost.
   */
  players: number;
  /**
   * Which of the day's boards.
   */
  preset: Preset;
  /**
   * The time until the day ends and its recordings open. It is 0 for an earlier day.
   */
  seconds_left: number;
  /**
   * On how many days in a row the identity that asked has cleared this preset's board. A streak
   * lasts until a day's attempt is lost, or a day ends without one.
   */
  streak: number;
}
/**
 * An entry on a daily leaderboard.
 */
export interface DailyLeader {
  /**
   * Its recording, which is refused until the day ends.
   */
  game: string;
  /**
   * The player's name at the time.
   */
  name: string;
  /**
   * From 1.
   */
  place: number;
  /**
   * Eight characters that follow from their identity, and tell namesakes apart.
   */
  tag: string;
  /**
   * From the first reveal to the end.
   */
  time_ms: number;
  /**
   * The entry belongs to the identity that asked.
   */
  yours?: boolean;
}
/**
 * One player's attempt at a daily board.
 */
export interface DailyAttempt {
  /**
   * Its recording, once it is over.
   */
  game?: string | null;
  /**
   * Its place on the leaderboard, from 1, if it was won.
   */
  place?: number | null;
  /**
   * Once it is over: a few lines to paste into a chat, which tell nothing of the board.
   */
  share?: string | null;
  /**
   * `playing`, `won` or `lost`.
   */
  status: Status;
  /**
   * Present once it is over.
   */
  time_ms?: number | null;
}
/**
 * The fields of `identity_code`, which answers `share_identity`.
 */
export interface IdentityCode {
  /**
   * Whoever claims it first gets the identity. It is written for people to copy.
   */
  code: string;
  /**
   * The request that this answers.
   */
  id?: RequestId | null;
  /**
   * How long the code works.
   */
  seconds_left: number;
}
/**
 * The fields of `identity`, which answers `claim_identity`.
 */
export interface ClaimedIdentity {
  /**
   * The request that this answers.
   */
  id?: RequestId | null;
  /**
   * The secret to play under from now on.
   */
  identity: string;
}
/**
 * The fields of `ok`.
 */
export interface Accepted {
  /**
   * The request that this answers.
   */
  id?: RequestId | null;
}
/**
 * The fields of `error`.
 */
export interface Refused {
  /**
   * For programs.
   */
  code: ErrorCode;
  /**
   * The request that this answers.
   */
  id?: RequestId | null;
  /**
   * For an operator: the name of the server's limit that the request ran into, if any.
   */
  limit?: string | null;
  /**
   * For people. Its wording may change.
   */
  message: string;
}
