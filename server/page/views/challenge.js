// A challenge to play a recording's board. It shows nothing of the board.

/** @import { Recording } from "../protocol" */
import { acceptChallenge } from "../actions/home.js";
import { h } from "../lib/dom.js";
import { state } from "../state/store.js";
import { count, dateOf, describeBoard, isolated, seconds } from "../text/words.js";
import { button, errorMessage } from "./controls.js";
import { pageFrame } from "./page-frame.js";

/** @param {Recording} recording */
export function challengeView(recording) {
  const { summary, result, lives } = recording;
  const name = isolated(result.shares[0]?.name ?? summary.players[0]?.name ?? "Someone");
  const isDuel = summary.mode === "duel";
  const isCleared = summary.status === "won" && !isDuel;
  const about = [
    describeBoard(summary),
    !isDuel && lives > 1 && `${lives} lives`,
    `3BV ${summary.bbbv}`,
    dateOf(summary),
  ];
  const others = summary.players.length - 1;
  const who = others > 0 ? `${name} and ${count(others, "other")}` : name;
  return pageFrame(
    "challenge",
    h(
      "section.card.notice-card",
      {},
      h("h1", {}, isCleared ? `Can you beat ${name}?` : "Can you clear this board?"),
      isCleared
        ? h("dl", {}, h("dt", {}, "Time to beat"), h("dd#time-to-beat", {}, seconds(result.time_ms)))
        : h("p", {}, isDuel ? `${who} played a duel on it.` : `${who} didn't.`),
      h("p", {}, about.filter(Boolean).join(" · ")),
      button("#accept.primary", "Play", () => acceptChallenge(recording), { ariaBusy: `${state.home.isEntering}` }),
      errorMessage(state.content.error),
      h("p.quiet", {}, "You get the same mines, and the clock starts when you open a cell. The game isn't ranked."),
    ),
  );
}
