// A seat in a room, held through dropped connections. It needs no document, and behaves as the Rust
// `Session` does: the recorded conversations in tests/conversations run through both.

/** @import { Event as ServerEvent, Joined, Request } from "../protocol" */
/** @import { connect } from "./socket.js" */
import { Refusal } from "./failure.js";

/** A script can't see WebSocket pings, so the session sends its own after this long without a message. */
const PING_AFTER_MS = 4000;
/** How long a request may go without any message from the server before the player is told. */
const SILENT_AFTER_MS = 2000;
/** After this much silence the connection is replaced. Each replacement doubles the wait, so a slow answer still arrives. */
const REPLACE_AFTER_MS = 5000;
const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 5000;
/** The time for an attempt to resume doubles when it runs out, since a large board may be what is slow. */
const FIRST_ATTEMPT_MS = 4000;
const LONGEST_WAIT_MS = 30_000;

/** @typedef {Request & { id: number }} Waiting A request that has no answer yet. */

/** Requests are handled in order, so all up to this one were. @param {Joined} joined */
const lastHandled = (joined) => Math.max(joined.last_id ?? 0, joined.last_chat_id ?? 0);

/** A session's requests are applied at most once, and none is dropped unnoticed, however often the socket breaks. */
export class Session {
  /** @type {"up" | "silent" | "down"} */
  connection = "up";
  /** @type {Waiting[]} */
  waiting;
  /** @type {(event: ServerEvent, answered?: Request) => void} */
  onevent = () => {};
  /** `connection` or `waiting` has changed. */
  onchange = () => {};
  /** The seat can't be held any longer. @type {(reason: Refusal | CloseEvent) => void} */
  onended = () => {};
  /** Decides whether a waiting request is sent again after a resume. @type {(request: Request, joined: Joined) => boolean} */
  shouldResend = () => true;

  /** @type {WebSocket | undefined} */
  #socket;
  #seat;
  #connect;
  #lastId;
  #isClosed = false;
  #replaceAfterMs = REPLACE_AFTER_MS;
  /** Whether the silence timer is waiting for an answer, and not merely counting idle time. */
  #isExpecting = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #silenceTimer;
  #endBackoff = () => {};

  /**
   * @param {Joined} joined
   * @param {typeof connect} reconnect
   * @param {Waiting[]} saved What an earlier session in this seat was waiting for.
   */
  constructor(joined, reconnect, saved) {
    this.#seat = { room: joined.room, token: joined.token, you: joined.you };
    this.#connect = reconnect;
    this.#lastId = Math.max(lastHandled(joined), saved.at(-1)?.id ?? 0);
    this.waiting = saved;
  }

  /**
   * Takes over a socket that has just been answered with `joined`.
   * @param {WebSocket} socket
   * @param {Joined} joined
   */
  adopt(socket, joined) {
    this.#socket = socket;
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = (closed) => (closed.code >= 4000 && closed.code < 4100 ? this.#end(closed) : this.reconnect());
    this.waiting = this.waiting.filter(({ id }) => id > lastHandled(joined));
    this.waiting = this.waiting.filter((request) => this.shouldResend(request, joined));
    for (const request of this.waiting) this.mention(request);
    this.#receive({ ...joined, type: "joined" });
  }

  /** @param {Request} command */
  send(command) {
    const request = { ...command, id: ++this.#lastId };
    this.waiting.push(request);
    if (this.mention(request)) this.#expectAnswer();
    this.onchange();
  }

  /** Sends something only if connected, and returns whether it did. @param {Request} request */
  mention(request) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(request));
    return true;
  }

  /** Drops the connection, and resumes on a new one. */
  reconnect() {
    this.#disconnect();
    this.#setConnection("down");
    void this.#resume();
  }

  /** Cuts a wait between two attempts short, because the network may be back. */
  retryNow() {
    this.#endBackoff();
  }

  /** Closes the connection for good. The seat stays, for a later session to resume. */
  close() {
    this.#isClosed = true;
    this.#disconnect();
  }

  /** @param {Refusal | CloseEvent} reason */
  #end(reason) {
    this.close();
    this.onended(reason);
  }

  #disconnect() {
    clearTimeout(this.#silenceTimer);
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = undefined;
  }

  /** @param {Session["connection"]} connection */
  #setConnection(connection) {
    this.connection = connection;
    this.onchange();
  }

  /** @param {ServerEvent} event */
  #receive(event) {
    const id = "id" in event && (!("by" in event) || event.by === this.#seat.you) ? event.id : undefined;
    const answered = id === this.waiting[0]?.id ? this.waiting.shift() : undefined;
    if (answered || this.waiting.length === 0) this.#replaceAfterMs = REPLACE_AFTER_MS;
    this.#isExpecting = false;
    if (this.waiting.length > 0) this.#expectAnswer();
    else this.#afterSilence(PING_AFTER_MS, () => this.#ping());
    this.#setConnection("up");
    const isPong = event.type === "ok" && id === undefined;
    if (!isPong) this.onevent(event, answered);
  }

  #ping() {
    this.mention({ type: "ping" });
    this.#expectAnswer();
  }

  #expectAnswer() {
    if (this.#isExpecting) return;
    this.#isExpecting = true;
    this.#afterSilence(SILENT_AFTER_MS, () => {
      this.#setConnection("silent");
      this.#afterSilence(this.#replaceAfterMs - SILENT_AFTER_MS, () => {
        this.#replaceAfterMs = Math.min(this.#replaceAfterMs * 2, LONGEST_WAIT_MS);
        this.reconnect();
      });
    });
  }

  /**
   * @param {number} delayMs
   * @param {() => void} act
   */
  #afterSilence(delayMs, act) {
    clearTimeout(this.#silenceTimer);
    this.#silenceTimer = setTimeout(act, delayMs);
  }

  async #resume() {
    const { room, token } = this.#seat;
    let attemptMs = FIRST_ATTEMPT_MS;
    for (let backoff = FIRST_BACKOFF_MS; ; backoff = Math.min(backoff * 2, LONGEST_BACKOFF_MS)) {
      await new Promise((resolve) => {
        this.#endBackoff = () => resolve(undefined);
        // The jitter keeps the clients of a restarted server from all returning at once.
        setTimeout(resolve, (backoff * (1 + Math.random())) / 2);
      });
      if (this.#isClosed) return;
      const signal = AbortSignal.timeout(attemptMs);
      const entered = await this.#connect({ type: "resume", room, token }, signal).catch((error) => ({ error }));
      if ("socket" in entered) {
        return this.#isClosed
          ? entered.socket.close()
          : this.adopt(entered.socket, /** @type {Joined} */ (entered.answer));
      }
      const isFinal = entered.error instanceof Refusal && entered.error.code !== "overloaded";
      if (isFinal && !this.#isClosed) return this.#end(entered.error);
      if (signal.aborted) attemptMs = Math.min(attemptMs * 2, LONGEST_WAIT_MS);
    }
  }
}
