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
   * The room ends as soon as nobody is connected to it.
   */
  scratch?: boolean;
  /**
   * The sender makes no moves.
   */
  watch?: boolean;
}
/**
 * One of: `preset`; `rows`, `cols` and `mines`; `layout`.
 */
export interface BoardSpec {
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
   * How long a racer took to clear the board.
   */
  time_ms?: number | null;
  /**
   * The games that they have won in this room.
   */
  wins: number;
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
