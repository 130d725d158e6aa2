// What is shown around the board: the counters, the players and a game's result.

/** @import { Member, Outcome } from "./protocol" */
/** @import { Room } from "./room.js" */
import { byId, find, make, setText } from "./dom.js";
import { tint } from "./palette.js";
import { Tiles } from "./tiles.js";
import { describeHit } from "./words.js";

const LISTED_PLAYERS = 100;
const LEGEND = { X: "hit", "*": "mine", "!": "wrong flag" };
let clockTimer = 0;

/** It keeps the clock going while the game runs. @param {Room} room */
export function showCounters(room) {
  const { game } = room;
  const seconds = Math.floor(game.elapsedMs / 1000);
  setText("mines", game.minesLeft.toLocaleString());
  setText("clock", `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
  setText("lives", room.lives === 1 ? String(game.livesLeft) : `${game.livesLeft}/${room.lives}`);
  byId("restart-warning").hidden = game.status !== "playing";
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
  const roles = ({ player, watch, away }) =>
    [player === room.you && "you", player === room.host && "host", watch && "watching", away && "away"]
      .filter(Boolean)
      .join(", ");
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
    return make("li", member.away ? "away" : "", ...parts, ...(room.isHost ? [remove] : []));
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
  byId("flag-mode").hidden = room.isWatching;
  byId("new-game").hidden = room.isWatching && !room.isHost;

  const me = room.members.get(room.you);
  if (!me) return;
  const name = find("#own-name", HTMLInputElement);
  if (document.activeElement !== name) name.value = me.name;
  tint(byId("own-colour"), me.colour);
  setText("own-role", roles(me));
}

/** @param {Room} room */
export function showResult(room) {
  const { result, status } = room.game;
  Object.assign(byId("result"), { hidden: !result, className: `card ${status}` });
  if (!result) return;
  const isWon = status === "won";
  const figures = `${(result.time_ms / 1000).toFixed(3)} s, 3BV ${result.bbbv.toLocaleString()}`;
  const loss = room.lives === 1 ? "The only life is gone" : `All ${room.lives} lives are gone`;
  setText("verdict", isWon ? "Cleared!" : "Game lost");
  setText("summary", isWon ? figures : `${loss}, after ${figures}.`);
  byId("hits").replaceChildren(...(result.hits ?? []).map((hit) => make("li", "", describeHit(hit))).reverse());
  byId("shares").replaceChildren(...(isWon ? result.shares : []).map((share) => shareEntry(share, room)));
  const tiles = new Tiles(Math.round(22 * devicePixelRatio));
  byId("legend").replaceChildren(
    ...Object.entries(isWon ? {} : LEGEND).map(([cell, name]) => make("li", "", tiles.get(cell), name)),
  );
  byId("again").hidden = room.isWatching && !room.isHost;
}

/**
 * @param {Outcome["shares"][number]} share
 * @param {Room} room
 */
function shareEntry({ player, name, cells }, room) {
  const percent = `${Math.round((100 * cells) / (room.game.cells.length - room.game.mines))}%`;
  const count = `${cells.toLocaleString()} ${cells === 1 ? "cell" : "cells"}`;
  const entry = make("li", "", make("bdi", "", name), make("span", "quiet", `${count}, ${percent}`));
  entry.style.setProperty("--share", percent);
  return tint(entry, room.colourOf(player));
}
