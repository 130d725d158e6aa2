// The messages that the page uses. docs/protocol.md describes them.

export type Status = "ready" | "playing" | "won" | "lost";
export type Mark = "flag" | "question" | "none";
export type Start = "safe" | "opening" | "no_guess";
export type Mode = "coop" | "race" | "duel";
export type At = [row: number, col: number];
export type Run = [row: number, col: number, text: string];
export type PlayerAt = [player: number, row: number, col: number];

export type GivenLayout = { layout: string[]; first?: At };

export type BoardSpec = { start?: Start } & (
  | { preset: string }
  | { rows: number; cols: number; mines: number }
  | GivenLayout
);

export type Move = { type: "reveal" | "chord" } | { type: "mark"; mark: Mark };

export type Entry =
  | { type: "create"; name: string; board: BoardSpec; mode: Mode; lives: number; public: boolean; identity?: string }
  | { type: "quick"; name: string; mode: Mode; identity?: string }
  | { type: "join"; room: string; name: string; watch: boolean; identity?: string }
  | { type: "resume"; room: string; token: string; if_away?: boolean };

export type Command =
  | (Move & { row: number; col: number; game: number })
  | { type: "restart"; board?: BoardSpec; game: number }
  | { type: "chat"; text: string }
  | { type: "cursor"; row: number; col: number }
  | { type: "rename"; name: string }
  | { type: "remove"; player: number }
  | { type: "lock"; locked: boolean }
  | { type: "settings"; hints?: boolean; public?: boolean }
  | { type: "add_bot"; strength: string }
  | { type: "hint" | "review"; near?: At; game: number }
  | { type: "begin" | "leave" | "ping" };

export type Query = { type: "history"; identity: string; page: number };

export interface Settings {
  hints: boolean;
  public: boolean;
}

export interface Hint {
  at: At;
  risk: number;
  numbers?: At[];
  mines?: At[];
  needs_total?: boolean;
}

export interface Gamble {
  risk: number;
  safe?: At;
}

export interface Rates {
  bbbv_per_s: number;
  efficiency: number;
  clicks?: number;
}

export type Ending = "cleared" | "mine" | "score" | "time" | "forfeit" | "abandoned";
export type Outcome = "won" | "lost" | "tied" | "abandoned";
export type Unranked =
  | "mode"
  | "layout"
  | "custom_board"
  | "lives"
  | "not_won"
  | "hint"
  | "bot"
  | "too_easy"
  | "not_stored"
  | "no_identity"
  | "unknown";

export interface Place {
  player: number;
  name: string;
  place: number;
  outcome: Outcome;
  ending: Ending;
  score: number;
  assisted?: boolean;
}

/** These fields come once the match is over. */
export interface MatchResult {
  ending?: Ending;
  places?: Place[];
}

export interface Ranking {
  ranked?: boolean;
  unranked?: Unranked;
}

export interface Standing {
  player: number;
  name: string;
  score: number;
  status: Status;
  wins: number;
  assisted?: boolean;
  time_ms?: number;
  cells?: Run[];
  recording?: string;
}

export interface Standings extends MatchResult {
  phase: "waiting" | "countdown" | "running" | "over";
  ms_left?: number;
  turn?: number;
  next?: number;
  winner?: number;
  goal: number;
  players: Standing[];
}

export interface Page<T> {
  page: number;
  more: boolean;
  entries: T[];
}

export interface Listed {
  mode: Mode;
  rows: number;
  cols: number;
  mines: number;
  status: Status;
}

export interface PublicRoom extends Listed {
  room: string;
  host: string;
  players: number;
}

export interface GameSummary extends Listed, MatchResult, Ranking {
  outcome?: Outcome;
  place?: number;
  game: string;
  finished: number;
  assisted?: boolean;
  time_ms: number;
  bbbv: number;
  rates?: Rates;
  players: { player: number; name: string; tag?: string }[];
}

export interface RecordedMove {
  time_ms: number;
  by: number;
  action: "reveal" | "chord" | "flag" | "question" | "unmark";
  at: At;
  cells: Run[];
  mines_left: number;
  gamble?: Gamble;
  unjudged?: boolean;
}

export interface Recording {
  format: number;
  summary: GameSummary;
  layout: string[];
  first?: At;
  moves: RecordedMove[];
  truncated?: boolean;
  result: BoardResult;
}

export interface Member {
  player: number;
  name: string;
  colour?: number;
  watch?: boolean;
  away?: boolean;
  bot?: boolean;
}

export interface BoardResult extends MatchResult, Ranking {
  winner?: number;
  time_ms: number;
  bbbv: number;
  rates?: Rates;
  assisted?: boolean;
  recording?: string;
  shares: { player: number; name: string; cells: number; flags: number; mistakes: number }[];
  hits?: { player: number; name: string; at: At; chord?: At }[];
}

export interface Snapshot {
  number: number;
  rows: number;
  cols: number;
  mines: number;
  start?: Start;
  first?: At;
  status: Status;
  mines_left: number;
  lives_left: number;
  time_ms: number;
  cells: Run[];
  flags?: PlayerAt[];
  result?: BoardResult;
}

export interface Chat {
  by: number;
  id?: number;
  name: string;
  text: string;
}

export interface Joined {
  type: "joined";
  room: string;
  you: number;
  token: string;
  last_id: number | null;
  last_chat_id?: number;
  seq: number;
  lives: number;
  host: number | null;
  locked?: boolean;
  quick?: boolean;
  mode: Mode;
  settings: Settings;
  standings?: Standings;
  players: Member[];
  game: Snapshot;
  chat?: Chat[];
  public_url?: string;
  lan_url?: string;
}

export interface Diff {
  type: "diff";
  seq: number;
  by: number;
  id?: number;
  at: At;
  status?: Status;
  mines_left?: number;
  lives_left?: number;
  cells: Run[];
  result?: BoardResult;
}

export type ServerEvent =
  | Joined
  | Diff
  | { type: "game"; seq: number; by: number; id?: number; game: Snapshot }
  | ({ type: "member" } & Member)
  | { type: "left"; player: number }
  | { type: "host"; player: number | null }
  | { type: "lock"; locked: boolean }
  | ({ type: "chat" } & Chat)
  | { type: "cursors"; cursors: PlayerAt[] }
  | ({ type: "settings" } & Settings)
  | ({ type: "standings" } & Standings)
  | { type: "assisted"; player: number }
  | ({ type: "hint"; id?: number } & Hint)
  | { type: "review"; id?: number; gamble: Gamble }
  | ({ type: "results" } & Page<GameSummary>)
  | { type: "ok"; id?: number }
  | { type: "error"; id?: number; code: string; message: string };
