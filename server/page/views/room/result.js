// The card that sums up a finished game.

/** @import { BoardResult, Share } from "../../protocol" */
/** @import { Room } from "../../model/room.js" */
/** @import { Visit } from "../../state/store.js" */
import { retry } from "../../actions/hosting.js";
import { challengeFriend } from "../../actions/sharing.js";
import { colourOf } from "../../board/palette.js";
import { h } from "../../lib/dom.js";
import { describeGamble } from "../../text/advice.js";
import { describePlacing, describeStreak, describeTimeToBeat } from "../../text/progress.js";
import {
  describeHit,
  describeRanking,
  describeWinner,
  explainDuel,
  placeAmong,
  placeOf,
  RACER_ENDINGS,
} from "../../text/results.js";
import { count, sideName } from "../../text/words.js";
import { button, newTabLink } from "../controls.js";
import { copyBox } from "../copy-box.js";
import { figuresView } from "../figures.js";
import { progressEntry } from "./standings.js";

/** @param {Visit} visit */
export function resultCard(visit) {
  const { client, rival } = visit;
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
    hasOwnBoard && !room.isWatching && comparisons(visit, result),
    h("ul#hits", {}, hits),
    h("p#review", { role: "status" }, gamble && describeGamble(gamble)),
    hasOwnBoard && figuresView(result),
    hasOwnBoard &&
      result.shares.length > 1 &&
      h(
        "ol#shares.bars",
        {},
        result.shares.map((share) => shareEntry(share, room)),
      ),
    h(
      "p#ranking.quiet",
      {},
      !standings &&
        status === "won" &&
        !(result.ranked && visit.comparison?.placing?.rank) &&
        describeRanking(result, Boolean(room.game.daily)),
    ),
    room.game.daily ? dailyResult(visit) : !room.isRoundRunning && nextActions(visit, recording),
  );
}

/**
 * Whether the game beat the time that was set for it, and the player's own best.
 * @param {Visit} visit
 * @param {BoardResult} result
 */
function comparisons({ client: { room }, comparison }, { time_ms }) {
  const { repeat, status, daily } = room.game;
  const timeMs = status === "won" ? time_ms : undefined;
  const isBeaten = timeMs !== undefined && timeMs < (repeat?.time_ms ?? 0);
  const placing = comparison?.recording === room.ownRecording ? comparison?.placing : undefined;
  return [
    h("p#beaten", { className: isBeaten ? "record" : "" }, repeat && describeTimeToBeat(repeat, timeMs)),
    h(
      "p#placing",
      { role: "status", className: placing?.personal_best ? "record" : "" },
      placing && describePlacing(placing, time_ms, Boolean(daily)),
    ),
  ];
}

/**
 * @param {Visit} visit
 * @param {string | null | undefined} recording The recording of the board on show.
 */
function nextActions(visit, recording) {
  const { room } = visit.client;
  const { number } = room.game;
  const race = room.mode === "race" && recording && room.standings?.match;
  const challenge = room.ownRecording ?? recording;
  return h(
    "p.actions",
    {},
    recording && newTabLink("#recording", { screen: "recording", recording }, "Watch the recording"),
    race && newTabLink("#whole-race", { screen: "race", id: race }, "Watch the whole race"),
    room.mayRetry &&
      button("#retry-board.link", "Retry", () => retry(visit, number), {
        title: "Play the same mines again. The game is not ranked.",
      }),
    challenge && button("#challenge-friend.link", "Challenge a friend", () => challengeFriend(challenge)),
  );
}

/** @param {Visit} visit */
function dailyResult({ comparison }) {
  const top = comparison?.daily;
  return [
    top && h("p#streak", {}, describeStreak(top)),
    top?.own?.share && copyBox("share", "Your result, which tells nothing of the board", top.own.share),
    h("p.quiet", {}, "The mines and the recording stay hidden until the day ends, at midnight UTC."),
  ];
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
    return room.game.status === "won"
      ? ["Cleared!", ""]
      : [room.teams ? "Your team is out" : "You are out", "The others are still racing."];
  const winner = describeWinner(result, room.you);
  if (room.mode === "duel") return [winner, explainDuel(result, room)];
  const own = placeOf(result, room.you);
  if (!own) return [winner, ""];
  // The list of hits says more about a mine.
  const deeds = [
    own.ending !== "mine" && RACER_ENDINGS[own.ending],
    own.outcome !== "abandoned" && `placed ${placeAmong(own.place, result)}`,
  ].filter(Boolean);
  return [winner, deeds.length > 0 ? `${sideName([own], room.you)} ${deeds.join(", and ")}.` : ""];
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
