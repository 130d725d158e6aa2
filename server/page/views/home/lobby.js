// Playing with strangers: quick play, and the public rooms.

/** @import { PublicRoom } from "../../protocol" */
import { joinPublicRoom, quickPlay } from "../../actions/home.js";
import { h } from "../../lib/dom.js";
import { state } from "../../state/store.js";
import { count, describeGame, MODE_NAMES, MODES } from "../../text/words.js";
import { button, errorMessage } from "../controls.js";

export function lobbyView() {
  const { lobby, strangers } = state.home;
  const emptyNote = lobby.rooms?.length === 0 ? "There are no public rooms right now." : "";
  return h(
    "section.card.list",
    {},
    h("h2", {}, "Quick play"),
    h("p.quiet", {}, "Join strangers who want the same mode, or wait for them in a new room."),
    h(
      "div.row.even",
      {},
      MODE_NAMES.map((mode) =>
        button(`#quick-${mode}`, MODES[mode].name, () => quickPlay(mode), { title: MODES[mode].summary }),
      ),
    ),
    errorMessage(strangers.error),
    h("h2", {}, "Public rooms"),
    h("ul#lobby", {}, lobby.rooms?.map(roomEntry)),
    h("p.quiet", {}, lobby.error ?? emptyNote),
  );
}

/** @param {PublicRoom} room */
function roomEntry(room) {
  const about = `${describeGame(room)} · ${count(room.players, "player")}, ${room.status === "playing" ? "playing" : "waiting"}`;
  return h(
    "li",
    { key: room.room },
    h("div", {}, h("bdi", {}, room.host), h("span.quiet", {}, about)),
    button(".link", "Join", () => joinPublicRoom(room.room, false)),
    button(".link", "Watch", () => joinPublicRoom(room.room, true)),
  );
}
