// Plays a recording back, on the same board that a room has.

/** @import { Joined, RecordedMove, Recording } from "./protocol" */
import { Board } from "./board.js";
import { byId, find, make, setText } from "./dom.js";
import { attachMouse, attachZoom } from "./mouse.js";
import { DARK_SCHEME } from "./palette.js";
import { describeDetails, describeRecorded } from "./results.js";
import { Room } from "./room.js";
import { attachTouch } from "./touch.js";
import { clock, describeGamble, describeGame, figures, isForced, isolated, place } from "./words.js";

const VERBS = {
  reveal: "revealed",
  chord: "chorded",
  flag: "flagged",
  question: "put a question mark on",
  unmark: "unmarked",
};
const NOBODY = 0;
const NO_SESSION = { send() {}, mention: () => false, isIdle: true };

/** @param {Recording} recording */
export function playBack(recording) {
  if (recording?.format !== 1 || !Array.isArray(recording.moves))
    throw new Error("that is no recording that this page can play");
  const { summary, moves } = recording;
  const room = new Room(openingOf(recording));
  const seek = Object.assign(find("#seek", HTMLInputElement), { max: moves.at(-1)?.time_ms ?? 0 });
  byId("home").hidden = true;
  byId("playback").hidden = false;
  Object.assign(byId("room"), { hidden: false, className: "playback" });
  const board = new Board(room, NO_SESSION);
  let [shown, timeMs, frame] = [0, 0, 0];

  /** Shows the board after `count` moves. @param {number} count */
  function show(count, time = moves[count - 1]?.time_ms ?? 0) {
    if (count < shown) room.apply(openingOf(recording));
    for (const move of moves.slice(count < shown ? 0 : shown, count)) {
      room.apply({ ...move, type: "diff", seq: room.seq + 1 });
    }
    const latest = moves[count - 1];
    if (latest && count !== shown) board.camera.show(latest.at);
    [shown, timeMs, seek.valueAsNumber] = [count, time, time];
    room.game.hint = latest?.gamble?.safe && { at: latest.gamble.safe, risk: 0 };
    setText("mines", room.game.minesLeft.toLocaleString());
    setText("clock", clock(time));
    setText(
      "move",
      latest ? `Move ${count} of ${moves.length}${recording.truncated ? "+" : ""}: ${describe(latest, room)}` : "",
    );
    board.takeEvent();
  }

  /** @param {number} time */
  const showAt = (time) =>
    show(moves.findLastIndex((move) => move.time_ms <= time) + 1, Math.min(time, Number(seek.max)));

  function pause() {
    cancelAnimationFrame(frame);
    frame = 0;
    setText("pause", "Play");
  }

  function play() {
    let last = performance.now();
    if (shown === moves.length) show(0);
    setText("pause", "Pause");
    const advance = () => {
      const now = performance.now();
      showAt(timeMs + (now - last) * Number(find("#speed", HTMLSelectElement).value));
      [last, frame] = [now, requestAnimationFrame(advance)];
      if (shown === moves.length) pause();
    };
    advance();
  }

  /** @param {number} count */
  function stepTo(count) {
    pause();
    show(Math.max(0, Math.min(moves.length, count)));
  }

  const toggle = () => (frame ? pause() : play());
  byId("pause").addEventListener("click", toggle);
  byId("step-back").addEventListener("click", () => stepTo(shown - 1));
  byId("step-on").addEventListener("click", () => stepTo(shown + 1));
  seek.addEventListener("input", () => showAt(seek.valueAsNumber));
  board.canvas.ariaLabel = "Recorded board. Space pauses, left and right arrows step.";
  board.canvas.addEventListener("keydown", (event) => {
    const action = { " ": toggle, ArrowLeft: () => stepTo(shown - 1), ArrowRight: () => stepTo(shown + 1) }[event.key];
    if (action) event.preventDefault();
    action?.();
  });
  DARK_SCHEME.addEventListener("change", board.redraw);
  for (const attach of [attachMouse, attachTouch]) attach(board);
  attachZoom(board);
  listGambles(moves, stepTo);
  offerExports(recording);
  const names = summary.players.map(({ name }) => isolated(name)).join(", ");
  setText(
    "recorded",
    `${describeGame(summary)}: ${describeRecorded(recording)}; ${figures(recording.result)}. ${summary.places ? "" : `${names}. `}${describeDetails(summary)}`,
  );
  board.canvas.focus({ preventScroll: true });
  play();
}

/**
 * The closed board, as a watcher would be told of it.
 * @param {Recording} recording
 * @returns {Joined}
 */
function openingOf({ summary: { mode, rows, cols, mines }, result }) {
  const players = result.shares.map(({ player, name }) => ({ player, name, colour: player - 1 }));
  return {
    ...{ type: "joined", room: "", token: "", you: NOBODY, host: null, last_id: null, seq: 0, lives: 1, mode },
    settings: { hints: false, public: false },
    players: [...players, { player: NOBODY, name: "", watch: true }],
    game: { number: 1, rows, cols, mines, status: "ready", mines_left: mines, lives_left: 1, time_ms: 0, cells: [] },
  };
}

/**
 * @param {RecordedMove} move
 * @param {Room} room
 */
function describe({ by, action, at, gamble, unjudged }, room) {
  const verdict = gamble ? describeGamble(gamble) : unjudged ? "Too costly to judge." : "";
  return `${isolated(room.nameOf(by))} ${VERBS[action]} ${place(at)}. ${verdict}`;
}

/**
 * @param {RecordedMove[]} moves
 * @param {(count: number) => void} stepTo
 */
function listGambles(moves, stepTo) {
  for (const [index, { gamble, time_ms }] of moves.entries()) {
    if (!gamble) continue;
    const label = `${(time_ms / 1000).toFixed(1)} s: ${isForced(gamble) ? "a forced guess" : "an avoidable risk"}`;
    const button = Object.assign(make("button", "link", label), { onclick: () => stepTo(index + 1) });
    byId("gambles").append(make("li", isForced(gamble) ? "forced" : "", button));
  }
}

/** @param {Recording} recording */
function offerExports(recording) {
  const { layout, moves, summary } = recording;
  // A recording that release 0.1.0 saved has no `first`.
  const first =
    recording.first ??
    moves.find(({ action, at: [row, col] }) => action === "reveal" && layout[row - 1][col - 1] === ".")?.at;
  const files = [
    ["export-json", "json", `${JSON.stringify(recording)}\n`],
    ["export-judge", "in", first ? `1\n${first.join(" ")}\n${layout.join("\n")}\n` : ""],
  ];
  for (const [id, ending, text] of files) {
    Object.assign(byId(id), {
      hidden: !text,
      download: `${summary.game}.${ending}`,
      href: URL.createObjectURL(new Blob([text])),
    });
  }
}
