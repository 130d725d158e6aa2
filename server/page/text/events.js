// What happens in a room, in words.

/** @import { Event as ServerEvent } from "../protocol" */
/** @import { Room } from "../model/room.js" */
/** @import { Obstacle } from "../model/room-client.js" */
import { linkTo } from "../state/route.js";
import { describePlaces, describeWinner } from "./results.js";
import { describeRules, isolated, teamName } from "./words.js";

export const WALL_NOTICE = "An organiser who doesn't play can see every board live.";

/**
 * A note for the chat log on an event that the room hasn't taken in yet. It is empty if there is nothing to say.
 * @param {ServerEvent} event
 * @param {Room} room
 */
export function describeEvent(event, room) {
  /** @param {number} player */
  const name = (player) => (player === room.you ? "You" : isolated(room.nameOf(player)));
  switch (event.type) {
    case "diff":
      return event.lives_left == null || room.isSolo ? "" : `${name(event.by)} hit a mine.`;
    case "game":
      return event.game.number === room.game.number || event.by === room.you
        ? ""
        : `${name(event.by)} started a new game.`;
    case "standings":
      // The log keeps the result of a match that the next one replaces at once.
      return event.ending && event.places?.length && !room.isOver
        ? `${describeWinner(event, room.you)}: ${describePlaces(event, room.mode)}.`
        : "";
    case "assisted":
      return `${name(event.player)} took a hint${room.mode === "race" ? "" : ", so this game won't be ranked"}.`;
    case "settings":
      if (event.hints !== room.settings.hints) return `Hints are now ${event.hints ? "on" : "off"}.`;
      if (Boolean(event.wall) !== Boolean(room.settings.wall))
        return event.wall ? `The wall is on. ${WALL_NOTICE}` : "The wall is off.";
      return event.public ? "The room is now public." : "The room is no longer public.";
    case "table":
      return event.tournament === room.table?.tournament ? "" : whereToFindTable(room);
    case "rules":
      return `The game is now: ${describeRules(event)}. ${event.rounds ? "" : whereToFindTable(room)}`.trim();
    case "lock":
      return event.locked ? "The room is locked, so nobody new can join." : "The room is unlocked.";
    case "left":
      return `${name(event.player)} left.`;
    case "host":
      return event.player == null
        ? ""
        : `${name(event.player)} ${event.player === room.you ? "are" : "is"} the host now.`;
    case "member": {
      const known = room.members.get(event.player);
      if (!known) return `${isolated(event.name)} ${event.watch ? "is watching" : "joined"}.`;
      if (Boolean(event.watch) !== Boolean(known.watch))
        return `${name(event.player)} switched to ${event.watch ? "watching" : "playing"}.`;
      if (event.player === room.you && event.team && event.team !== known.team)
        return `You are now in ${teamName(event.team)}.`;
      return known.name === event.name ? "" : `${isolated(known.name)} is now called ${isolated(event.name)}.`;
    }
    default:
      return "";
  }
}

/** A note on the room's table, which is about to be replaced. @param {Room} room */
function whereToFindTable({ table }) {
  if (!table?.stored || table.played.length === 0) return "";
  return `The last tournament's table stays at ${linkTo({ screen: "table", id: table.tournament })}`;
}

/**
 * Why a move wasn't sent.
 * @param {Obstacle} obstacle
 * @param {Room} room
 */
export function describeObstacle(obstacle, room) {
  return {
    watching: "You are watching this game.",
    over: room.isOver ? "The game is over." : "Your game is over, and the others are still racing.",
    "not started": "The game hasn't started yet.",
    paused: "The game is paused.",
    "not your turn": "Wait for your turn.",
    "only reveals": "In a duel you only open closed cells. Each mine that you find scores a point.",
    "too late": "Your last move wasn't sent, because your turn may have passed while you were disconnected.",
  }[obstacle];
}
