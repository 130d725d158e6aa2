// Runs the recorded conversations through the page's session. tests/conversations/README.md has the format.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";
import { RoomClient } from "../../server/page/model/room-client.js";

const FOLDER = new URL("../conversations/", import.meta.url);
/** Mock timers start a timer that another one sets only after the tick, so time passes in small steps. */
const TICK_MS = 10;

class Conversation {
  sent = [];
  /** Answers the attempt to resume that is under way. */
  #finishResume;

  constructor(timers) {
    this.timers = timers;
  }

  #newSocket() {
    this.socket = { readyState: WebSocket.OPEN, send: (text) => this.sent.push(JSON.parse(text)), close() {} };
    return this.socket;
  }

  reload(joined) {
    const saved = structuredClone(this.client?.unsent);
    this.client?.session.close();
    const connect = () =>
      new Promise((resolve) => {
        this.#finishResume = resolve;
      });
    this.client = new RoomClient(joined, connect, saved);
    this.client.session.adopt(this.#newSocket(), joined);
  }

  async receive(event) {
    if (!this.client) return this.reload(event);
    if (this.client.session.connection !== "down") return this.socket.onmessage({ data: JSON.stringify(event) });
    this.client.session.retryNow();
    await settle();
    this.#finishResume({ socket: this.#newSocket(), answer: event });
    await settle();
  }

  reveal = (at) => this.client.reveal(at);
  chord = (at) => this.client.chord(at);
  mark = (at) => this.client.mark(at);
  send = (request) => this.client.session.send(request);
  drop = () => this.socket.onclose({ code: 1006 });
  about() {}

  wait(ms) {
    for (let passed = 0; passed < ms; passed += TICK_MS) this.timers.tick(TICK_MS);
  }

  shows(expected) {
    const { shown, room, session } = this.client;
    const { game } = shown;
    const rowText = (row) => Array.from({ length: game.cols }, (_, col) => shown.cell([row, col + 1])).join("");
    const actual = {
      board: Array.from({ length: game.rows }, (_, row) => rowText(row + 1)),
      pressed: [...shown.pressed.keys()].sort((a, b) => a - b).map((index) => game.position(index)),
      mines_left: shown.minesLeft,
      status: game.status,
      game: game.number,
      paused: shown.isPaused,
      connection: session.connection,
      waiting_chat: this.client.waitingOf("chat").map(({ text }) => text),
      members: [...room.members.values()].map(({ name }) => name),
      host: room.host,
    };
    assert.deepEqual(Object.fromEntries(Object.keys(expected).map((name) => [name, actual[name]])), expected);
  }
}

const names = readdirSync(FOLDER).filter((name) => name.endsWith(".jsonl"));
assert.ok(names.length > 0);

for (const name of names) {
  test(name, async ({ mock }) => {
    mock.timers.enable({ apis: ["setTimeout"] });
    const conversation = new Conversation(mock.timers);
    for (const [index, line] of readFileSync(new URL(name, FOLDER), "utf8").trim().split("\n").entries()) {
      const [[step, value]] = Object.entries(JSON.parse(line));
      try {
        if (step === "sent") assert.deepEqual(conversation.sent.splice(0), value);
        else await conversation[step](value);
      } catch (cause) {
        throw new Error(`line ${index + 1}: ${cause.message}`, { cause });
      }
    }
  });
}
