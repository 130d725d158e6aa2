// What the browser remembers: the player's name and identity, and the way back to a seat.

/** @import { Entry, Joined } from "./protocol" */

const MANNERS = ["Brave", "Calm", "Clever", "Keen", "Lucky", "Quick", "Steady", "Wary"];
const ANIMALS = ["Badger", "Ferret", "Heron", "Lynx", "Marten", "Mole", "Otter", "Wren"];
/** No server keeps a seat this long. */
const SEAT_LIFETIME_MS = 30 * 24 * 60 * 60 * 1000;

/** An open tab saves its seat this often, so one that has crashed shows by its silence. */
const RENEWAL_MS = 30_000;
const SILENCE_MS = 5 * RENEWAL_MS;

/** @typedef {{ token: string, savedAt: number, isVacated: boolean }} Seat */

/**
 * Storage can be full or forbidden, which is no reason not to play.
 * @template T
 * @param {() => T} access
 */
function attempt(access) {
  try {
    return access();
  } catch {
    return undefined;
  }
}

/** @param {string[]} words */
const pick = (words) => words[Math.floor(Math.random() * words.length)];

export const ownName = () => attempt(() => localStorage.getItem("name")) ?? `${pick(MANNERS)} ${pick(ANIMALS)}`;

/** The secret that this browser's results belong to. */
export const identity = () =>
  attempt(() => {
    // `crypto.randomUUID` is withheld over plain HTTP.
    const fresh = Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0"));
    const secret = localStorage.getItem("identity") ?? fresh.join("");
    localStorage.setItem("identity", secret);
    return secret;
  });

/** @param {string} name */
export const rememberName = (name) => attempt(() => localStorage.setItem("name", name));

/**
 * @param {string} room
 * @param {boolean} watch
 */
const keyOf = (room, watch) => `seat ${room.toUpperCase()}${watch ? " watch" : " play"}`;

/**
 * @param {() => Storage} storage
 * @param {string} key
 * @returns {Seat | null | undefined}
 */
const read = (storage, key) => attempt(() => JSON.parse(storage().getItem(key) ?? "null"));

/**
 * The way back to this tab's seat, or to that of a tab that was closed.
 *
 * Only a tab that has just unloaded may take its seat from a connection, which the server may not
 * have seen close. A second tab, even a duplicate with a copy of the storage, becomes a second player.
 * @param {string} room
 * @param {boolean} watch
 * @returns {Entry | undefined}
 */
export function wayBack(room, watch) {
  const own = read(() => sessionStorage, keyOf(room, watch));
  const others = savedKeys(keyOf(room, watch)).map((key) => read(() => localStorage, key));
  const seat = own ?? others.find((seat) => seat && (seat.isVacated || Date.now() - seat.savedAt > SILENCE_MS));
  return seat ? { type: "resume", room, token: seat.token, if_away: !own?.isVacated } : undefined;
}

/**
 * Remembers a seat until the returned function is called.
 * @param {Joined} joined
 * @param {boolean} watch
 */
export function rememberSeat({ room, token, you }, watch) {
  const [ownKey, sharedKey] = [keyOf(room, watch), `${keyOf(room, watch)} ${you}`];
  /** @param {boolean} isVacated */
  const save = (isVacated) =>
    attempt(() => {
      const seat = JSON.stringify({ token, savedAt: Date.now(), isVacated });
      sessionStorage.setItem(ownKey, seat);
      localStorage.setItem(sharedKey, seat);
    });
  const vacate = () => save(true);
  const renewal = setInterval(() => save(false), RENEWAL_MS);
  forgetOldSeats();
  save(false);
  addEventListener("pagehide", vacate);
  return () => {
    clearInterval(renewal);
    removeEventListener("pagehide", vacate);
    forgetToken(token);
  };
}

/** Forgets a seat that is gone. @param {string} token */
export function forgetToken(token) {
  for (const storage of [() => sessionStorage, () => localStorage]) {
    for (const key of savedKeys("seat ", storage)) {
      if (read(storage, key)?.token === token) storage().removeItem(key);
    }
  }
}

/** @param {string} prefix */
function savedKeys(prefix, storage = () => localStorage) {
  return (attempt(() => Object.keys(storage())) ?? []).filter((key) => key.startsWith(prefix)).sort();
}

function forgetOldSeats() {
  for (const key of savedKeys("seat ")) {
    const seat = read(() => localStorage, key);
    if (seat && Date.now() - seat.savedAt > SEAT_LIFETIME_MS) localStorage.removeItem(key);
  }
}
