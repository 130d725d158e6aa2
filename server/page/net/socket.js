// Opens WebSockets to the server.

/** @import { Event as ServerEvent, Request } from "../protocol" */
import { Refusal, Unreachable } from "./failure.js";
import { addressOf, checkServerIsUp } from "./http.js";

const FIRST_ANSWER_MS = 20_000;

/** index.html opens this socket while the script loads, which saves two round trips. @type {WebSocket | undefined} */
let earlySocket = Reflect.get(window, "earlySocket");
let hasLastAttemptFailed = false;

/**
 * Opens a socket, sends a first request, and waits for its answer.
 * @param {Request} request
 * @returns {Promise<{ socket: WebSocket, answer: ServerEvent }>}
 */
export async function connect(request, signal = AbortSignal.timeout(FIRST_ANSWER_MS)) {
  // Each failed WebSocket makes Firefox delay the next one, by up to a minute. Failed HTTP requests don't.
  if (hasLastAttemptFailed) await checkServerIsUp(signal);
  const socket =
    earlySocket && earlySocket.readyState <= WebSocket.OPEN
      ? earlySocket
      : new WebSocket(addressOf("v1/ws").replace("http", "ws"));
  earlySocket = undefined;
  const answer = await firstAnswer(socket, request, signal);
  hasLastAttemptFailed = !answer;
  if (answer && answer.type !== "error") return { socket, answer };
  socket.close();
  throw answer ? new Refusal(answer) : new Unreachable();
}

/**
 * @param {WebSocket} socket
 * @param {Request} request
 * @param {AbortSignal} signal
 * @returns {Promise<ServerEvent | undefined>}
 */
function firstAnswer(socket, request, signal) {
  return new Promise((resolve) => {
    const send = () => socket.send(JSON.stringify(request));
    if (socket.readyState === WebSocket.OPEN) send();
    socket.onopen = send;
    socket.onmessage = ({ data }) => resolve(JSON.parse(data));
    socket.onclose = signal.onabort = () => resolve(undefined);
  });
}

/**
 * Asks something outside a room.
 * @template {ServerEvent["type"]} T
 * @param {Request} query
 * @param {T} type The event that answers the query.
 */
export async function ask(query, type) {
  const { socket, answer } = await connect(query);
  socket.close();
  if (answer.type !== type) throw new Error(`${query.type} was answered with ${answer.type}`);
  return /** @type {ServerEvent & { type: T }} */ (answer);
}
