// The page of a room: it ties the session, the board, the panels and the buttons together.

/** @import { Command, ServerEvent } from "./protocol" */
/** @import { Session } from "./session.js" */
import { Board } from "./board.js";
import { logChat, logHistory, logNote } from "./chat.js";
import { showContest } from "./contest.js";
import { byId, find, oncePerFrame } from "./dom.js";
import { showInvitation } from "./invitation.js";
import { attachKeyboard } from "./keyboard.js";
import { rememberName } from "./memory.js";
import { attachMouse, attachZoom } from "./mouse.js";
import { notify } from "./notice.js";
import { DARK_SCHEME } from "./palette.js";
import { showConnection, showCounters, showPlayers, showResult } from "./panels.js";
import { Picker } from "./picker.js";
import { describePlaces, describeWinner } from "./results.js";
import { Room } from "./room.js";
import { attachTouch } from "./touch.js";
import { isolated, news, sentence, typed } from "./words.js";

/** Shows a room, and returns a view of it that stays current. @param {Session} session */
export function play(session) {
  byId("room").hidden = false;
  scrollTo(0, 0);
  const room = new Room(session.joined);
  const board = new Board(room, session);
  const refreshPlayers = oncePerFrame(() => showPlayers(room));
  const refreshCounters = oncePerFrame(() => showCounters(room));

  function showAll() {
    board.takeGame();
    showPlayers(room);
    refreshCounters();
    showContest(room);
    showResult(room);
  }

  /**
   * @param {ServerEvent} event
   * @param {Command} [answered]
   */
  function show(event, answered) {
    switch (event.type) {
      case "joined":
        showConnection(true);
        logHistory(event.chat, room);
        return showAll();
      case "game":
        byId("room").scrollIntoView({ behavior: "smooth" });
        return showAll();
      case "diff": {
        const fatal = event.status === "lost" ? event.result?.hits?.at(-1) : undefined;
        if (fatal) board.camera.show(fatal.at);
        if (event.lives_left === 0) session.send({ type: "review", game: room.game.number });
        if (event.result) {
          showResult(room);
          byId("result").scrollIntoView({ block: "nearest", behavior: "smooth" });
        }
        return refreshCounters();
      }
      case "chat":
        if (byId("log").getBoundingClientRect().top > innerHeight) notify(`${isolated(event.name)}: ${event.text}`);
        return logChat(event, room);
      case "member":
      case "left":
      case "lock":
      case "settings":
        return refreshPlayers();
      case "host":
      case "review":
        return showAll();
      case "standings":
        // The log keeps the result of a match that the next one replaces at once.
        if (event.ending) logNote(`${describeWinner(event, room.you)}: ${describePlaces(event, room.mode)}.`);
        showContest(room);
        return showResult(room);
      case "hint":
        board.goTo(event.at);
        return refreshCounters();
      case "ok":
        if (answered?.type === "rename") rememberName(answered.name);
        // The server made nothing of a chord, so the flags around the number don't add up.
        if (answered?.type === "chord") board.flashAround([answered.row, answered.col]);
        return;
      case "error":
        if (answered && answered.type !== "review") notify(sentence(event.message));
        return refreshPlayers();
    }
  }

  session.oninterrupted = () => showConnection(false);
  session.onevent = (event, answered) => {
    const note = news(event, room);
    if (!room.apply(event)) return session.restart();
    if (note) logNote(note);
    show(event, answered);
    board.takeEvent();
  };
  DARK_SCHEME.addEventListener("change", showAll);
  show(session.joined);
  showInvitation(session.joined);
  for (const attach of [attachMouse, attachTouch, attachKeyboard]) attach(board);
  attachTools(board);
  attachNewGame(room, session, board);
  attachHostTools(room, session, board);
  attachHelpers(room, session, board, showAll);
  attachForms(session, board, refreshPlayers);
  board.canvas.focus({ preventScroll: true });
  return room;
}

/** @param {Board} board */
function attachTools(board) {
  byId("flag-mode").addEventListener("click", () => {
    board.isFlagging = !board.isFlagging;
    byId("flag-mode").ariaPressed = String(board.isFlagging);
  });
  attachZoom(board);
  byId("help-button").addEventListener("click", () => find("#help", HTMLDialogElement).showModal());
}

/**
 * @param {Room} room
 * @param {Session} session
 * @param {Board} board
 */
function attachNewGame(room, session, board) {
  const dialog = find("#restart", HTMLDialogElement);
  const picker = new Picker("restart-board");
  let replaced = 0;
  const again = () => {
    session.send({ type: "restart", game: room.game.number });
    if (room.standings && room.isHost && !room.isQuick) session.send({ type: "begin" });
    board.canvas.focus({ preventScroll: true });
  };
  byId("again").addEventListener("click", again);
  byId("new-game").addEventListener("click", () => {
    if (!room.isHost) return again();
    picker.show(room.game);
    replaced = room.game.number;
    dialog.returnValue = "";
    dialog.showModal();
  });
  dialog.addEventListener("close", () => {
    if (dialog.returnValue === "start") session.send({ type: "restart", board: picker.board, game: replaced });
    board.canvas.focus({ preventScroll: true });
  });
}

/**
 * @param {Session} session
 * @param {Board} board
 * @param {() => void} restoreName
 */
function attachForms(session, board, restoreName) {
  const line = find("#line", HTMLInputElement);
  const name = find("#own-name", HTMLInputElement);
  byId("say").addEventListener("submit", (event) => {
    event.preventDefault();
    if (typed(line)) session.send({ type: "chat", text: typed(line) });
    line.value = "";
  });
  line.addEventListener("keydown", ({ key }) => key === "Escape" && board.canvas.focus());
  name.addEventListener("change", () => typed(name) && session.send({ type: "rename", name: typed(name) }));
  name.addEventListener("blur", restoreName);
  byId("rename").addEventListener("submit", (event) => {
    event.preventDefault();
    board.canvas.focus({ preventScroll: true });
  });
}

/**
 * @param {Room} room
 * @param {Session} session
 * @param {Board} board
 * @param {() => void} showAll
 */
function attachHelpers(room, session, board, showAll) {
  byId("hint").addEventListener("click", () => {
    session.send({ type: "hint", near: board.focus, game: room.game.number });
    board.canvas.focus({ preventScroll: true });
  });
  byId("standings").addEventListener("click", ({ target }) => {
    const chosen = target instanceof HTMLButtonElement && Number(target.value);
    const racer = room.standings?.players.find(({ player }) => player === chosen);
    if (!racer) return;
    room.toggleRival(racer);
    showAll();
  });
}

/**
 * @param {Room} room
 * @param {Session} session
 * @param {Board} board
 */
function attachHostTools(room, session, board) {
  byId("begin").addEventListener("click", () => {
    session.send({ type: "begin" });
    board.canvas.focus({ preventScroll: true });
  });
  byId("add-bot").addEventListener("click", () =>
    session.send({ type: "add_bot", strength: find("#strength", HTMLSelectElement).value }),
  );
  for (const name of ["hints", "public"]) {
    const box = find(`#${name}`, HTMLInputElement);
    box.addEventListener("change", () => session.send({ type: "settings", [name]: box.checked }));
  }
  const lock = find("#lock", HTMLInputElement);
  lock.addEventListener("change", () => session.send({ type: "lock", locked: lock.checked }));
  byId("players").addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLButtonElement)) return;
    const player = Number(target.value);
    const endsOwnGame = room.isCompeting(player) && room.isCompeting(room.you);
    if (endsOwnGame && !confirm("Remove them? That ends your game too, and you forfeit if you are behind.")) return;
    session.send({ type: "remove", player });
  });
}
