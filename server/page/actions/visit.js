// Entering a room, and leaving it again.

/** @import { Joined, Request } from "../protocol" */
/** @import { SavedSeat } from "../state/seats.js" */
/** @import { Visit } from "../state/store.js" */
import { board } from "../board/board.js";
import { invitationTo } from "../model/invitation.js";
import { Room } from "../model/room.js";
import { RoomClient } from "../model/room-client.js";
import { Failure, Refusal } from "../net/failure.js";
import { connect } from "../net/socket.js";
import { identity } from "../state/identity.js";
import { HOME, navigate } from "../state/route.js";
import { forgetSeats, freeSeats, HeldSeat } from "../state/seats.js";
import { change, refresh, state } from "../state/store.js";
import { askFirst, notify } from "./dialogs.js";
import { followEvents } from "./room-events.js";

const SEAT_TAKEN_OVER = 4000;
const REMOVED = 4001;
/** A player who comes back later than this no longer means the moves that were waiting. */
const WAITING_LIFETIME_MS = 10 * 60 * 1000;

/** @typedef {{ socket: WebSocket, joined: Joined, saved?: SavedSeat }} Arrival */

/** Who is entering, for `create`, `join` and `quick`. */
export const credentials = () => ({ name: state.preferences.name, identity: identity() });

/**
 * @param {Request} request
 * @returns {Promise<Arrival>}
 */
export async function enterBy(request) {
  const { socket, answer } = await connect(request);
  return { socket, joined: /** @type {Joined} */ (answer) };
}

/**
 * Returns to a seat that this browser has in a room, or else takes a new one.
 * @param {string} room
 * @param {boolean} watch
 */
export async function enterRoom(room, watch) {
  if (!/^\w{1,32}$/.test(room)) throw new Failure("That is not a room's code or link. A code looks like K7QF2M9X.");
  const seats = await freeSeats(room, watch);
  for (const seat of seats) {
    // A tab that didn't answer may have crashed, or only be busy. A tab that is still connected keeps its seat.
    const arrival = await resume(room, seat, !seat.isVacated);
    if (arrival) return arrival;
  }
  return enterBy({ type: "join", room, watch, ...credentials() }).catch(async (error) => {
    // A locked or full room has no second seat, so the saved seat is taken over after all.
    const arrival = error instanceof Refusal && seats[0] && (await resume(room, seats[0], false));
    if (!arrival) throw error;
    return arrival;
  });
}

/**
 * @param {string} room
 * @param {SavedSeat} saved
 * @param {boolean} onlyIfAway
 * @returns {Promise<Arrival | undefined>}
 */
async function resume(room, saved, onlyIfAway) {
  const { token } = saved;
  try {
    return { ...(await enterBy({ type: "resume", room, token, if_away: onlyIfAway })), saved };
  } catch (error) {
    if (!(error instanceof Refusal) || !["bad_token", "not_allowed"].includes(error.code)) throw error;
    if (error.code === "bad_token") forgetSeats((seat) => seat.token === token);
    return undefined;
  }
}

/** Keeps the seat for later, since the player has gone elsewhere while it was being taken. @param {Arrival} arrival */
export function abandon({ socket, joined, saved }) {
  socket.close();
  new HeldSeat(joined, new Room(joined).hasWatchLink).vacate(saved?.waiting ?? []);
}

/** Shows a room that has just let the player in. @param {Arrival} arrival */
export function startVisit({ socket, joined, saved }) {
  const waiting = saved?.waiting ?? [];
  const isStale = saved !== undefined && Date.now() - saved.savedAt > WAITING_LIFETIME_MS;
  if (isStale && waiting.length > 0) notify("What you did while you were disconnected was too long ago to be sent.");
  const client = new RoomClient(joined, connect, isStale ? [] : waiting);
  const seat = new HeldSeat(joined, client.room.hasWatchLink);
  const invitation = invitationTo(joined);
  /** @type {Visit} */
  const visit = { client, seat, invitation, log: [], draft: "", isFlagging: false, botStrength: "medium" };
  board.reset();
  change(state, { visit });
  change(state.home, { lastRoom: undefined });
  followEvents(visit);
  client.session.onchange = () => {
    seat.keep(client.unsent);
    refresh();
  };
  client.session.onended = (reason) => onSeatLost(visit, reason);
  client.session.adopt(socket, joined);
  return visit;
}

/**
 * @param {Visit} visit
 * @param {Refusal | CloseEvent} reason
 */
function onSeatLost({ client, seat }, reason) {
  let why = reason instanceof Refusal ? reason.message : "The server closed your seat.";
  if (reason.code === REMOVED) why = "The host removed you.";
  if (reason.code === SEAT_TAKEN_OVER) why = "Your seat was opened in another tab.";

  if (reason.code === SEAT_TAKEN_OVER) seat.handOver();
  else if (reason.code === REMOVED || reason.code === "bad_token") seat.forget();
  // A server that is being restored may know the room again later.
  else seat.vacate(client.unsent);
  change(state, { visit: undefined, dialog: undefined });
  const where = client.room.game.daily ? "playing the daily board here" : `in room ${client.room.code}`;
  change(state.home, { error: `You are no longer ${where}. ${why}`, canRetry: true });
  state.deferred?.loadLists();
}

/** Disconnects from the room, and keeps the seat for a later visit. */
export function endVisit() {
  const { visit } = state;
  if (!visit) return;
  visit.client.session.close();
  visit.seat.vacate(visit.client.unsent);
  const { code, hasWatchLink } = visit.client.room;
  change(state, { visit: undefined, notice: "" });
  change(state.home, { lastRoom: { screen: "room", room: code, watch: hasWatchLink } });
}

/** Gives up the seat. @param {Visit} visit */
export function askToLeave({ client, seat }) {
  const { room, session } = client;
  function leave() {
    // A seat that the server can't be told to give up is still there to return to.
    const wasTold = session.connection === "up" && session.mention({ type: "leave" });
    navigate(HOME);
    if (!wasTold) return;
    seat.forget();
    change(state.home, { lastRoom: undefined });
  }
  const isInCoopGame = room.mode === "coop" && room.isUnderWay && !room.isWatching;
  if (!room.isCompeting(room.you) && !isInCoopGame) return leave();
  const text = isInCoopGame ? "The game isn't over, and you give up your seat." : "You forfeit this match.";
  askFirst({ title: "Leave the room?", text, yes: "Leave", onYes: leave });
}
