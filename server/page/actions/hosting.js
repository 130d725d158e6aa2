// Requests that change the room for everyone in it. Those that can't be undone ask first.

/** @import { BoardSpec, Member, Strength } from "../protocol" */
/** @import { NewGameDialog, Visit } from "../state/store.js" */
import { describeRestartCost, describeTableKeeping } from "../text/status.js";
import { isolated } from "../text/words.js";
import { askFirst, notify } from "./dialogs.js";

/** The New game dialog that each restart came from, to bring back if it is refused. @type {WeakMap<BoardSpec, NewGameDialog>} */
export const dialogOfBoard = new WeakMap();

/**
 * Deals the same kind of board again. After a race or a duel, the host's rematch or next round also
 * begins at once.
 * @param {Visit} visit
 * @param {number} game The number of the game to replace.
 */
export function playAgain({ client }, game) {
  const { room, session } = client;
  const isRematch = room.standings && room.isOver && room.isHost && !room.isQuick && !room.table?.finished;
  session.send({ type: "restart", game });
  if (isRematch) session.send({ type: "begin" });
}

/**
 * Deals the finished game's mines again.
 * @param {Visit} visit
 * @param {number} game
 */
export function retry({ client }, game) {
  client.session.send({ type: "restart", retry: true, game });
}

/** A key may have been pressed by accident, so it asks unless nothing can be lost. @param {Visit} visit */
export function askToPlayAgain(visit) {
  const { room, shown } = visit.client;
  const start = () => (room.hasMissedTime ? retry : playAgain)(visit, shown.game.number);
  if (room.game.daily) return notify("The daily board has only one attempt.");
  if (!room.mayPlayAgain || !(room.isOver || room.mayChooseGame)) {
    return notify("Only the host can start a new game now.");
  }
  if (room.table) return askToGoOn(visit);
  if (!room.hasOtherPeople && !room.isUnderWay) return start();
  const text = describeRestartCost(room) || "It starts for everyone in the room.";
  askFirst({ title: "Start a new game?", text, yes: "Start a new game", onYes: start });
}

/** Asks before the tournament's next step: ending a round, starting the next, or starting afresh. @param {Visit} visit */
export function askToGoOn(visit) {
  const { room, session } = visit.client;
  const game = room.game.number;
  const onYes = () => playAgain(visit, game);
  if (room.isRoundRunning) {
    if (!room.mayEndRound) return notify("You can end the round once your own game is over and has a winner.");
    const endRound = () => session.send({ type: "restart", game });
    // Once the round is over, the same request would replace its result.
    const stillApplies = () => visit.client.room.isRoundRunning && visit.client.room.game.number === game;
    const title = room.isLastRoundRunning ? "End the last round?" : "End the round?";
    askFirst({ title, text: describeRestartCost(room), yes: "End the round", onYes: endRound, stillApplies });
  } else if (room.table?.finished) {
    askFirst({
      title: "Start a new tournament?",
      text: `Everyone starts again from no points. ${describeTableKeeping(room)}`,
      yes: "New tournament",
      onYes,
    });
  } else if (room.isOver) {
    askFirst({
      title: "Start the next round?",
      text: "It begins at once, for everyone who is here.",
      yes: "Next round",
      onYes,
    });
  } else {
    notify("The round hasn't started yet.");
  }
}

/**
 * @param {Visit} visit
 * @param {Member} member
 */
export function askToHandOver({ client }, { player, name }) {
  askFirst({
    title: `Make ${isolated(name)} the host?`,
    text: "They will start the games and run the room. Only they can hand the role back.",
    yes: "Hand over",
    onYes: () => client.session.send({ type: "host", player }),
  });
}

/** @param {Visit} visit */
export function addBot({ client, botStrength }) {
  client.session.send({ type: "add_bot", strength: /** @type {Strength} */ (botStrength) });
}

/** @param {Visit} visit */
export function askToAddBot(visit) {
  if (visit.client.room.game.daily) return notify("You play the daily board alone.");
  if (!visit.client.room.isHost) return notify("Only the host can add a bot.");
  const text = "A game that a bot plays in is not ranked.";
  askFirst({ title: "Add a bot?", text, yes: "Add a bot", onYes: () => addBot(visit) });
}

/**
 * @param {Visit} visit
 * @param {Member} member
 */
export function askToRemove({ client }, { player, name }) {
  const { room, session } = client;
  const endsOwnGame = room.isCompeting(player) && room.isCompeting(room.you);
  askFirst({
    title: `Remove ${isolated(name)}?`,
    text: endsOwnGame
      ? "That ends your game too, and you forfeit if you are behind."
      : "They lose their seat in this room.",
    yes: "Remove",
    onYes: () => session.send({ type: "remove", player }),
  });
}
