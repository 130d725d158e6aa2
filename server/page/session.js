// A seat in a room, held through dropped connections.

/** @import { Command, Entry, Joined, Query, ServerEvent } from "./protocol" */
import { ROOT } from "./dom.js";

const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 5000;
/** A script can't see WebSocket pings, so it sends its own after this much silence. */
const HEARTBEAT_MS = 5000;
const MOST_SILENT_BEATS = 4;

export class Refusal extends Error {
  /** @param {{ code: string, message: string }} error */
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/** @param {Entry} entry */
const enter = (entry) => /** @type {Promise<[WebSocket, Joined]>} */ (openWith(entry));

/** Asks something outside a room. @param {Query} query */
export async function ask(query) {
  const [socket, answer] = await openWith(query);
  socket.close();
  return answer;
}

/**
 * Opens a socket, and waits for the answer to a first request.
 * @param {Entry | Query} entry
 * @returns {Promise<[WebSocket, ServerEvent]>}
 */
function openWith(entry) {
  const socket = new WebSocket(new URL("v1/ws", ROOT).href.replace("http", "ws"));
  return new Promise((resolve, reject) => {
    /** @param {Error} error */
    const fail = (error) => {
      socket.close();
      reject(error);
    };
    const unreachable = () => fail(new Error("the server can't be reached"));
    const timeout = setTimeout(unreachable, HEARTBEAT_MS * MOST_SILENT_BEATS);
    socket.onopen = () => socket.send(JSON.stringify(entry));
    socket.onclose = unreachable;
    socket.onmessage = ({ data }) => {
      /** @type {ServerEvent} */
      const event = JSON.parse(data);
      clearTimeout(timeout);
      if (event.type === "error") fail(new Refusal(event));
      else resolve([socket, event]);
    };
  });
}

/** Requests are handled in order, so all up to this one were. @param {Joined} joined */
const lastHandled = (joined) => Math.max(joined.last_id ?? 0, joined.last_chat_id ?? 0);

/** Its requests are applied at most once, and none is dropped, however often the socket breaks. */
export class Session {
  /** @type {(event: ServerEvent, answered?: Command) => void} */
  onevent = () => {};
  /** The connection is lost. The next event is a fresh `joined`. */
  oninterrupted = () => {};
  /** The seat is gone for good. @type {(reason: string) => void} */
  onended = () => {};

  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {(Command & { id: number })[]} */
  #unanswered = [];
  #lastId;
  #silentBeats = 0;
  #retryNow = () => {};

  /** @param {Entry} entry */
  static async open(entry) {
    return new Session(...(await enter(entry)));
  }

  /**
   * @param {WebSocket} socket
   * @param {Joined} joined
   */
  constructor(socket, joined) {
    /** How the room was on arrival. */
    this.joined = joined;
    this.#lastId = lastHandled(joined);
    this.#adopt(socket);
    setInterval(() => this.#beat(), HEARTBEAT_MS);
    addEventListener("online", () => this.#retryNow());
    document.addEventListener("visibilitychange", () => this.#retryNow());
  }

  get isIdle() {
    return this.#unanswered.length === 0;
  }

  /** @param {Command} command */
  send(command) {
    const request = { ...command, id: ++this.#lastId };
    this.#unanswered.push(request);
    this.mention(request);
  }

  /** Sends something only if connected, and returns whether it did. @param {Command} command */
  mention(command) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(command));
    return true;
  }

  /** Drops the connection, and resumes. */
  restart() {
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = undefined;
    this.oninterrupted();
    void this.#resume();
  }

  /** @param {WebSocket} socket */
  #adopt(socket) {
    this.#socket = socket;
    this.#silentBeats = 0;
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = ({ code, reason }) => {
      if (code < 4000 || code > 4099) return this.restart();
      this.#socket = undefined;
      this.onended(reason);
    };
  }

  /** @param {ServerEvent} event */
  #receive(event) {
    this.#silentBeats = 0;
    const isOwn = "id" in event && (!("by" in event) || event.by === this.joined.you);
    const isAnswer = isOwn && event.id === this.#unanswered[0]?.id;
    this.onevent(event, isAnswer ? this.#unanswered.shift() : undefined);
  }

  #beat() {
    this.#silentBeats += 1;
    if (this.#silentBeats >= MOST_SILENT_BEATS) this.restart();
    else if (this.#silentBeats > 1) this.mention({ type: "ping" });
  }

  async #resume() {
    const { room, token } = this.joined;
    for (let backoff = FIRST_BACKOFF_MS; ; backoff = Math.min(backoff * 2, LONGEST_BACKOFF_MS)) {
      await new Promise((resolve) => {
        this.#retryNow = () => resolve(undefined);
        // The jitter keeps the clients of a restarted server from all returning at once.
        setTimeout(resolve, (backoff * (1 + Math.random())) / 2);
      });
      const entered = await enter({ type: "resume", room, token }).catch((/** @type {Error} */ error) => error);
      if (Array.isArray(entered)) return this.#carryOn(...entered);
      if (entered instanceof Refusal && entered.code !== "overloaded") return this.onended(entered.message);
    }
  }

  /**
   * @param {WebSocket} socket
   * @param {Joined} joined
   */
  #carryOn(socket, joined) {
    this.#adopt(socket);
    this.#unanswered = this.#unanswered.filter(({ id }) => id > lastHandled(joined));
    for (const request of this.#unanswered) this.mention(request);
    this.onevent(joined);
  }
}
