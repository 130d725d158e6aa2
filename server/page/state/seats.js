// The seats that this browser can return to, each with the requests that it was waiting to send.
//
// A seat is saved twice: in the tab's own storage, so that a reload finds the same seat, and in the
// storage that tabs share, so that it outlives the tab.

/** @import { Joined } from "../protocol" */
/** @import { Waiting } from "../net/session.js" */
import { ifStorageWorks } from "../lib/storage.js";

/** No server keeps a seat this long. */
const SEAT_LIFETIME_MS = 30 * 24 * 60 * 60 * 1000;
/** How long the other tabs get to say which seats they are in. */
const ROLL_CALL_MS = 150;

/**
 * A tab vacates its seat as it closes. One that isn't vacated is in use, or else its tab crashed.
 * @typedef {{ token: string, savedAt: number, isVacated: boolean, waiting?: Waiting[] }} SavedSeat
 */

const ownStorage = () => sessionStorage;
const sharedStorage = () => localStorage;

/**
 * @param {string} room
 * @param {boolean} watch
 */
const keyOf = (room, watch) => `seat ${room.toUpperCase()}${watch ? " watch" : " play"}`;

/**
 * @param {() => Storage} storage
 * @param {string} prefix
 * @returns {[string, SavedSeat][]}
 */
function seatsIn(storage, prefix = "seat ") {
  const keys = ifStorageWorks(() => Object.keys(storage()).filter((key) => key.startsWith(prefix))) ?? [];
  return keys.sort().flatMap((key) => {
    const seat = ifStorageWorks(() => JSON.parse(storage().getItem(key) ?? ""));
    return seat ? [[key, seat]] : [];
  });
}

/**
 * The saved seats in a room that no open tab is in, starting with this tab's own.
 * @param {string} room
 * @param {boolean} watch
 */
export async function freeSeats(room, watch) {
  // The shared copy of a seat is the fresher one, and a map keeps the place of the first entry with a key.
  const copies = [ownStorage, sharedStorage].flatMap((storage) => seatsIn(storage, keyOf(room, watch)));
  const seats = [...new Map(copies.map(([, seat]) => [seat.token, seat])).values()];
  const inUse = seats.every(({ isVacated }) => isVacated) ? [] : await tokensOfOpenTabs();
  return seats.filter(({ token }) => !inUse.includes(token));
}

/** Web Locks would need no waiting, but are withheld over plain HTTP. */
async function tokensOfOpenTabs() {
  /** @type {string[]} */
  const tokens = [];
  const channel = new BroadcastChannel("seats");
  channel.onmessage = ({ data }) => tokens.push(data.token);
  channel.postMessage({ isQuestion: true });
  await new Promise((resolve) => setTimeout(resolve, ROLL_CALL_MS));
  channel.close();
  return tokens;
}

/** The seat that this tab is in. */
export class HeldSeat {
  #channel = new BroadcastChannel("seats");
  #token;
  #room;
  #player;
  #key;
  #savedIds = "";

  /**
   * @param {Joined} joined
   * @param {boolean} watch
   */
  constructor({ room, token, you }, watch) {
    this.#token = token;
    this.#room = room;
    this.#player = you;
    this.#key = keyOf(room, watch);
    this.#channel.onmessage = ({ data }) => data.isQuestion && this.#channel.postMessage({ token });
    // The seat may have been saved for the room's other link.
    forgetSeats((seat) => seat.token === token || Date.now() - seat.savedAt > SEAT_LIFETIME_MS);
    this.#save([], false);
  }

  /** @param {Waiting[]} waiting */
  keep(waiting) {
    if (this.#savedIds !== String(waiting.map(({ id }) => id))) this.#save(waiting, false);
  }

  /**
   * Saves the seat for the watchers' link or for the plain one, whichever a reload will now open.
   * @param {boolean} watch
   * @param {Waiting[]} waiting
   */
  moveToLink(watch, waiting) {
    const key = keyOf(this.#room, watch);
    if (key === this.#key) return;
    forgetSeats(({ token }) => token === this.#token);
    this.#key = key;
    this.#save(waiting, false);
  }

  /** Leaves the seat for a later visit. @param {Waiting[]} waiting */
  vacate(waiting) {
    this.#save(waiting, true);
    this.#channel.close();
  }

  /** Stops holding the seat, and leaves what is saved to the tab that has it now. */
  handOver() {
    this.#channel.close();
  }

  forget() {
    forgetSeats(({ token }) => token === this.#token);
    this.#channel.close();
  }

  /**
   * @param {Waiting[]} waiting
   * @param {boolean} isVacated
   */
  #save(waiting, isVacated) {
    this.#savedIds = String(waiting.map(({ id }) => id));
    const seat = JSON.stringify({ token: this.#token, savedAt: Date.now(), isVacated, waiting });
    ifStorageWorks(() => {
      sessionStorage.setItem(this.#key, seat);
      localStorage.setItem(`${this.#key} ${this.#player}`, seat);
    });
  }
}

/** @param {(seat: SavedSeat) => boolean} isGone */
export function forgetSeats(isGone) {
  for (const storage of [ownStorage, sharedStorage]) {
    for (const [key, seat] of seatsIn(storage)) if (isGone(seat)) storage().removeItem(key);
  }
}
