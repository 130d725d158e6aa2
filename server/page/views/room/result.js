// The card that sums up a finished game.

/** @import { BoardResult, Share } from "../../protocol" */
/** @import { Room } from "../../model/room.js" */
/** @import { Visit } from "../../state/store.js" */
import { colourOf } from "../../board/palette.js";
import { h } from "../../lib/dom.js";
import { linkTo } from "../../state/route.js";
import { describeGamble } from "../../text/advice.js";
import {
  describeHit,
  describeRanking,
  describeWinner,
  explainDuel,
  placeAmong,
  placeOf,
  RACER_ENDINGS,
} from "../../text/results.js";
import { count } from "../../text/words.js";
import { figuresView } from "../figures.js";
import { progressEntry } from "./standings.js";

/** @param {Visit} visit */
export function resultCard({ client, rival }) {
  const { room } = client;
  const { result, status, gamble } = client.shown.game;
  if (!result) return undefined;
  const { standings } = room;
  const [verdict, summary] = standings ? sumUpContest(result, room) : sumUpCoop(room);
  const tone = standings && room.isOver ? (placeOf(result, room.you)?.outcome ?? "") : status;
  const racer = room.standingOf(rival?.player ?? room.you) ?? standings?.players[0];
  const recording = racer?.recording ?? result.recording;
  const hits = (result.hits ?? []).map((hit) => h("li", {}, describeHit(hit, room.you))).reverse();
  const hasOwnBoard = room.mode === "coop" || (room.mode === "race" && room.standingOf(room.you) !== undefined);
  return h(
    "section#result",
    { className: `card ${tone}` },
    h("h2#verdict", {}, verdict),
    h("p#summary", {}, summary),
    h("ul#hits", {}, hits),
    h("p#review", { role: "status" }, gamble && describeGamble(gamble)),
    hasOwnBoard && figuresView(result),
    !standings &&
      result.shares.length > 1 &&
      h(
        "ol#shares.bars",
        {},
        result.shares.map((share) => shareEntry(share, room)),
      ),
    h("p#ranking.quiet", {}, !standings && status === "won" && describeRanking(result)),
    recording &&
      h("a#recording", { href: linkTo({ screen: "recording", recording }), target: "_blank" }, "Watch the recording"),
  );
}

/** A heading and a sentence. @param {Room} room */
function sumUpCoop(room) {
  if (room.game.status === "won") return ["Cleared!", ""];
  return ["Game lost", room.lives > 1 ? `All ${room.lives} lives are gone.` : ""];
}

/**
 * The same for a race or a duel, where clearing the board isn't winning.
 * @param {BoardResult} result
 * @param {Room} room
 */
function sumUpContest(result, room) {
  if (!result.ending)
    return room.game.status === "won" ? ["Cleared!", ""] : ["You are out", "The others are still racing."];
  const winner = describeWinner(result, room.you);
  if (room.mode === "duel") return [winner, explainDuel(result, room)];
  const own = placeOf(result, room.you);
  if (!own) return [winner, ""];
  // The list of hits says more about a mine.
  const ending = own.ending === "mine" ? "" : `You ${RACER_ENDINGS[own.ending]}. `;
  return [winner, own.outcome === "abandoned" ? ending : `${ending}You placed ${placeAmong(own.place, result)}.`];
}

/**
 * @param {Share} share
 * @param {Room} room
 */
function shareEntry(share, room) {
  const deeds = [count(share.cells, "cell"), count(share.flags, "flag"), count(share.mistakes, "mistake")];
  const safeCells = room.game.cells.length - room.game.mines;
  return progressEntry(share, colourOf(room, share.player), share.cells / safeCells, deeds.join(", "));
}
