// How to play the room's mode, with the keys and the chord style that the player has chosen.

/** @import { Child } from "../../lib/dom.js" */
/** @import { Room } from "../../model/room.js" */
/** @import { KeyAction } from "../../state/keys.js" */
import { h } from "../../lib/dom.js";
import { KEY_ACTIONS, keyLabel, keysOf } from "../../state/keys.js";
import { state } from "../../state/store.js";
import { DAILY_RULES } from "../../text/progress.js";
import { RULES, TEAM_RULES } from "../../text/status.js";
import { MODES } from "../../text/words.js";
import { dialogFrame } from "./frame.js";

/** @param {KeyAction[]} actions */
export const keyCaps = (...actions) =>
  actions
    .flatMap((action) => keysOf(action, state.preferences.keys))
    .flatMap((key) => [h("kbd", {}, keyLabel(key)), " "]);

/** @type {(action: string, mouse: string, touch: string, keys: Child[]) => Child} */
const row = (action, mouse, touch, keys) =>
  h(
    "tr",
    {},
    h("th", { scope: "row" }, action),
    [mouse, touch, keys].map((how) => h("td", {}, how)),
  );

/** @param {Room} room */
export function helpDialog({ mode, game, teams }) {
  const isDuel = mode === "duel";
  const clickChords = state.preferences.chordStyle === "click";
  /** @type {KeyAction[]} */
  const otherActions = ["up", "down", "left", "right", "next", "previous"];
  if (!game.daily) {
    otherActions.push("chat", "newGame", "addBot");
    if (!isDuel) otherActions.push("hint");
    if (mode === "coop") otherActions.push("pause");
  }
  const controls = h(
    "table",
    {},
    h(
      "tr",
      {},
      h("td"),
      ["Mouse", "Touch", "Keys"].map((device) => h("th", { scope: "col" }, device)),
    ),
    row("Open", "Click", "Tap", [...keyCaps("open"), h("kbd", {}, "Enter")]),
    !isDuel && row("Flag", "Right-click", "Hold, then lift", keyCaps("mark")),
    !isDuel &&
      row(
        "Chord",
        `${clickChords ? "Click a number, or use the m" : "M"}iddle or both buttons`,
        clickChords ? "Tap a number" : "Off",
        keyCaps("chord"),
      ),
    row("Move", "Scroll or drag", "Drag", ["Arrows"]),
    row("Zoom", "Ctrl and scroll", "Pinch", keyCaps("zoomIn", "zoomOut")),
  );
  return dialogFrame({
    title: `How to play: ${game.daily ? "Daily board" : MODES[mode].name}`,
    body: [
      h("p", {}, game.daily ? DAILY_RULES : RULES[mode]),
      Boolean(teams) && h("p", {}, TEAM_RULES),
      h(
        "p",
        {},
        isDuel
          ? "A number counts the mines in the eight cells around it. A turn lasts 30 seconds, and missing three in a row forfeits the duel."
          : "Flag the cells that you know are mines. When a number has that many flags around it, chord it to open its other neighbours.",
      ),
      controls,
      !isDuel &&
        h("p.quiet", {}, "A result shows the board's 3BV, which is the fewest clicks that clear it without chords."),
      h(
        "ul.keys",
        {},
        otherActions.map((action) => h("li", {}, keyCaps(action), KEY_ACTIONS[action].label)),
      ),
    ],
  });
}
