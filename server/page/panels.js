// What is shown around the board: the counters, the players and a game's result.

/** @import { Member, BoardResult } from "./protocol" */
/** @import { Room } from "./room.js" */
import { byId, find, make, ROOT, setText } from "./dom.js";
import { tint } from "./palette.js";
import { describeOutcome, describeRanking, describeWinner, placeOf, RACER_ENDINGS } from "./results.js";
import { Tiles } from "./tiles.js";
import { capitalised, clock, count, describeGamble, describeHint, describeHit, figures } from "./words.js";

const LISTED_PLAYERS = 100;
const LEGEND = { X: "hit", "*": "mine", "!": "wrong flag" };
let clockTimer = 0;

/** It keeps the clock going while the game runs. @param {Room} room */
export function showCounters(room) {
  const { game } = room;
  setText("mines", game.minesLeft.toLocaleString());
  setText("clock", clock(game.elapsedMs));
  setText("lives", room.lives === 1 ? String(game.livesLeft) : `${game.livesLeft}/${room.lives}`);
  byId("lives-counter").hidden = room.mode === "duel";
  byId("advice").hidden = !game.hint;
  setText("advice", game.hint ? describeHint(game.hint) : "");
  byId("restart-warning").hidden = game.status !== "playing";
  const forfeit = room.standings ? " If you are behind, you forfeit." : "";
  setText("restart-warning", `This ends the current game for everyone.${forfeit}`);
  clearTimeout(clockTimer);
  if (game.status === "playing") clockTimer = setTimeout(() => showCounters(room), 1001 - (game.elapsedMs % 1000));
}

/** @param {boolean} isConnected */
export function showConnection(isConnected) {
  setText("connection", isConnected ? "Connected" : "Reconnecting…");
  if (!isConnected) clearTimeout(clockTimer);
  byId("connection").classList.toggle("down", !isConnected);
}

/** @param {Room} room */
export function showPlayers(room) {
  /** @param {Member} member */
  const roles = ({ player, watch, away, bot }) =>
    [player === room.you && "you", player === room.host && "host", bot && "bot", watch && "watching", away && "away"]
      .filter(Boolean)
      .join(", ");
  /** @param {Member} member */
  const mayRemove = ({ watch, bot }) =>
    room.isHost && (!room.isQuick || watch || (bot && room.own.status !== "playing"));
  /** @param {Member} member */
  function entry(member) {
    const parts = [
      tint(make("span", "swatch"), member.colour),
      make("bdi", "", member.name),
      make("span", "quiet", roles(member)),
    ];
    const remove = Object.assign(make("button", "link", "Remove"), {
      value: member.player,
      ariaLabel: `Remove ${member.name}`,
    });
    return make("li", member.away ? "away" : "", ...parts, ...(mayRemove(member) ? [remove] : []));
  }
  /** @param {Member} member */
  const rank = ({ watch, away }) => (watch ? 2 : 0) + (away ? 1 : 0);

  const others = [...room.members.values()]
    .filter(({ player }) => player !== room.you)
    .sort((a, b) => rank(a) - rank(b));
  const unlisted = others.length - LISTED_PLAYERS;
  byId("players").replaceChildren(
    ...others.slice(0, LISTED_PLAYERS).map(entry),
    ...(unlisted > 0 ? [make("li", "quiet", `and ${unlisted} more`)] : []),
  );

  byId("door").hidden = !room.isHost && !room.isLocked;
  Object.assign(byId("lock"), { checked: room.isLocked, disabled: !room.isHost });
  byId("hosting").hidden = !room.isHost;
  for (const name of /** @type {const} */ (["hints", "public"]))
    find(`#${name}`, HTMLInputElement).checked = room.settings[name];
  find("#hints", HTMLInputElement).disabled = room.isQuick;
  const hasOnlyReveals = room.isWatching || room.mode === "duel";
  byId("flag-mode").hidden = hasOnlyReveals;
  byId("hint").hidden = hasOnlyReveals || !room.settings.hints;
  byId("new-game").hidden = !room.mayRestart || room.isQuick;

  const me = room.members.get(room.you);
  if (!me) return;
  const name = find("#own-name", HTMLInputElement);
  if (document.activeElement !== name) name.value = me.name;
  tint(byId("own-colour"), me.colour);
  setText("own-role", roles(me));
}

/** @param {Room} room */
export function showResult(room) {
  const { result, status, gamble } = room.own;
  const { standings, recording } = room;
  const place = placeOf(result, room.you);
  const tone = standings ? (place?.outcome ?? (room.isOver || status === "won" ? "" : status)) : status;
  Object.assign(byId("result"), { hidden: !result, className: `card ${tone}` });
  if (!result) return;
  const isLost = status !== "won";
  const [verdict, summary] = standings ? sumUpContest(result, room) : sumUpCoop(result, room);
  setText("verdict", verdict);
  setText("summary", summary);
  setText("ranking", room.isOver ? describeRanking(result) : "");
  setText("review", gamble ? describeGamble(gamble) : "");
  byId("hits").replaceChildren(...(result.hits ?? []).map((hit) => make("li", "", describeHit(hit))).reverse());
  const hasShares = !standings && (!isLost || result.shares.length > 1);
  byId("shares").replaceChildren(...(hasShares ? result.shares : []).map((share) => shareEntry(share, room)));
  const tiles = new Tiles(Math.round(22 * devicePixelRatio));
  byId("legend").replaceChildren(
    ...Object.entries(isLost && !standings ? LEGEND : {}).map(([cell, name]) => make("li", "", tiles.get(cell), name)),
  );
  Object.assign(byId("recording"), { hidden: !recording, href: new URL(`g/${recording}`, ROOT) });
  byId("again").hidden = !room.mayRestart || !room.isOver;
  setText("again", standings ? "Rematch" : "Play again");
}

/**
 * A heading and a sentence.
 * @param {BoardResult} result
 * @param {Room} room
 */
function sumUpCoop(result, room) {
  if (room.own.status === "won") return ["Cleared!", figures(result)];
  const cause = room.lives === 1 ? "A mine ended the game" : `All ${room.lives} lives are gone`;
  return ["Game lost", `${cause}, after ${figures(result)}.`];
}

/**
 * The same for a race or a duel, where clearing the board isn't winning.
 * @param {BoardResult} result
 * @param {Room} room
 */
function sumUpContest(result, room) {
  const { status, livesLeft } = room.own;
  const cleared = `You cleared the board in ${figures(result)}.`;
  if (!result.ending)
    return status === "won" ? ["Cleared!", cleared] : ["You are out", livesLeft === 0 ? "You hit a mine." : ""];
  const own = placeOf(result, room.you);
  const winner = `${describeWinner(result, room.you)}.`;
  if (!own) return ["Game over", winner];
  const heading = capitalised(describeOutcome(own, result));
  if (room.mode === "duel") return [heading, winner];
  return [heading, `${winner} ${status === "won" ? cleared : `You ${RACER_ENDINGS[own.ending]}.`}`];
}

/**
 * @param {BoardResult["shares"][number]} share
 * @param {Room} room
 */
function shareEntry({ player, name, cells, flags, mistakes }, room) {
  const deeds = make(
    "span",
    "quiet",
    [count(cells, "cell"), count(flags, "flag"), count(mistakes, "mistake")].join(", "),
  );
  return progressEntry(name, deeds, cells / (room.game.cells.length - room.game.mines), room.colourOf(player));
}

/**
 * A name above a bar.
 * @param {string} name
 * @param {HTMLElement} detail
 * @param {number} part From 0 to 1.
 * @param {number | undefined} colour
 */
export function progressEntry(name, detail, part, colour) {
  const entry = make("li", "", make("bdi", "", name), detail);
  entry.style.setProperty("--share", `${100 * part}%`);
  return tint(entry, colour);
}
