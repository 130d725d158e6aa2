// The messages that the page uses. docs/protocol.md describes them.

export type Status = "ready" | "playing" | "won" | "lost";
export type Mark = "flag" | "question" | "none";
export type Start = "safe" | "opening";
export type At = [row: number, col: number];
export type Run = [row: number, col: number, text: string];
export type PlayerAt = [player: number, row: number, col: number];

export type BoardSpec = { start: Start } & ({ preset: string } | { rows: number; cols: number; mines: number });

export type Move = { type: "reveal" | "chord" } | { type: "mark"; mark: Mark };

export type Entry =
  | { type: "create"; name: string; board: BoardSpec; lives: number }
  | { type: "join"; room: string; name: string; watch: boolean }
  | { type: "resume"; room: string; token: string; if_away?: boolean };

export type Command =
  | (Move & { row: number; col: number; game: number })
  | { type: "restart"; board?: BoardSpec; game: number }
  | { type: "chat"; text: string }
  | { type: "cursor"; row: number; col: number }
  | { type: "rename"; name: string }
  | { type: "remove"; player: number }
  | { type: "lock"; locked: boolean }
  | { type: "leave" | "ping" };

export interface Member {
  player: number;
  name: string;
  colour?: number;
  watch?: boolean;
  away?: boolean;
}

export interface Outcome {
  time_ms: number;
  bbbv: number;
  shares: { player: number; name: string; cells: number }[];
  hits?: { player: number; name: string; at: At; chord?: At }[];
}

export interface Snapshot {
  number: number;
  rows: number;
  cols: number;
  mines: number;
  start?: Start;
  status: Status;
  mines_left: number;
  lives_left: number;
  time_ms: number;
  cells: Run[];
  flags?: PlayerAt[];
  result?: Outcome;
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
  result?: Outcome;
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
  | { type: "ok"; id?: number }
  | { type: "error"; id?: number; code: string; message: string };
