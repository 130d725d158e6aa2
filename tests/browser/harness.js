// A real server, Chromium, and other members to play with.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { on, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import WebSocket from "ws";

export const BINARIES = resolve(process.env.COSWEEP_BIN ?? "target/debug");
/** Leads to loopback, but is no secure context: the page gets what it would on a local network. */
const HOST = "cosweep.test";
export const PHONE = { viewport: { width: 360, height: 700 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };

/** Waits until `read` gives `expected`. */
export async function eventually(read, expected) {
  const matches = (value) => (expected instanceof RegExp ? assert.match : assert.deepEqual)(value, expected);
  for (let tries = 0; ; tries++) {
    try {
      return matches(await read());
    } catch (error) {
      if (tries === 600) throw error;
      await sleep(50);
    }
  }
}

async function startServer(data, port) {
  const options = ["--listen", `127.0.0.1:${port}`, "--data", data, "--no-limits"];
  const child = spawn(join(BINARIES, "cosweep-server"), options, { stdio: ["ignore", "pipe", "ignore"] });
  const [greeting] = await once(createInterface(child.stdout), "line");
  const kill = () => child.kill("SIGKILL") && once(child, "exit");
  return { port: Number(greeting.split(":").at(-1)), kill };
}

export async function startWorld() {
  const data = mkdtempSync(join(tmpdir(), "cosweep-"));
  let server = await startServer(data, 0);
  const { port } = server;
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: [`--host-resolver-rules=MAP ${HOST} 127.0.0.1`, "--no-proxy-server"],
  });
  const faults = [];
  const cleanUps = [() => browser.close(), () => server.kill(), () => rmSync(data, { recursive: true })];

  return {
    port,
    url: `http://${HOST}:${port}`,
    /** Fails on any script error, breach of the policy, or request to another host. */
    async close() {
      for (const cleanUp of cleanUps) await cleanUp();
      assert.deepEqual(faults, []);
    },
    /** Kills the server, and starts it again after `meanwhile`. */
    async crash(meanwhile) {
      await server.kill();
      await meanwhile();
      server = await startServer(data, port);
    },
    async context(settings = {}) {
      const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...settings });
      context.on("weberror", (error) => faults.push(error.error()));
      context.on("request", (request) => new URL(request.url()).hostname === HOST || faults.push(request.url()));
      context.on(
        "console",
        (line) => line.type() === "error" && !/WebSocket/.test(line.text()) && faults.push(line.text()),
      );
      return context;
    },
    async visit(room, settings = {}, through = port) {
      return openTab(await this.context(settings), `http://${HOST}:${through}/r/${room}`);
    },
    async member(entry) {
      const member = await connectMember(port, entry);
      cleanUps.push(member.close);
      return member;
    },
    host(layout, settings = {}) {
      return this.member({ type: "create", name: "host", board: { layout }, ...settings });
    },
    async relay() {
      const relay = await startRelay(port);
      cleanUps.push(relay.close);
      return relay;
    },
    terminal(...args) {
      const terminal = startTerminal(args);
      cleanUps.push(terminal.close);
      return terminal;
    },
  };
}

export async function openTab(context, url) {
  const page = await context.newPage();
  await page.goto(url);
  await shows(page, "#position", /Row/);
  return page;
}

export const shows = (page, selector, expected) =>
  eventually(async () => (await page.textContent(selector)).replaceAll("\u00a0", " "), expected);

/** The middle of a cell, on a board that fits its view. */
export async function spot(page, row, col) {
  const [rows, cols] = (await page.textContent("#position")).match(/(?<=of )\d+/g).map(Number);
  const { x, y, width, height } = await page.locator("#board").boundingBox();
  const cell = Math.floor(Math.min(48, (width - 20) / cols, (height - 20) / rows));
  return [x + width / 2 + (col - 0.5 - cols / 2) * cell, y + height / 2 + (row - 0.5 - rows / 2) * cell];
}

/** The colour that the board has at a point of the page. */
export function colourAt(page, [x, y]) {
  return page.locator("#board").evaluate(
    (canvas, [x, y]) => {
      const { left, top } = canvas.getBoundingClientRect();
      const pixel = canvas
        .getContext("2d")
        .getImageData((x - left) * devicePixelRatio, (y - top) * devicePixelRatio, 1, 1);
      return `#${[...pixel.data.slice(0, 3)].map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
    },
    [x, y],
  );
}

async function connectMember(port, entry) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}/v1/ws`);
  const messages = on(socket, "message");
  await once(socket, "open");
  const send = (request) => socket.send(JSON.stringify(request));
  /** Skips to the next event of `type`. */
  async function next(type) {
    for (;;) {
      const timeout = sleep(30_000, undefined, { ref: false }).then(() => assert.fail(`no ${type} came`));
      const event = JSON.parse((await Promise.race([messages.next(), timeout])).value[0]);
      if (event.type === type) return event;
    }
  }
  send(entry);
  const joined = await next("joined");
  const play = (type, row, col, mark) => {
    send({ type, row, col, mark });
    return next("diff");
  };
  return { ...joined, send, next, play, close: () => socket.terminate() };
}

/** A TCP relay that can lose what either side sends, and break its connections. */
async function startRelay(serverPort) {
  const sockets = [];
  const relay = { loses: "", losses: 0, isDown: false };
  const listener = createServer((near) => {
    if (relay.isDown) return near.destroy();
    const far = connect(serverPort, "127.0.0.1");
    for (const [from, to, kind] of [
      [near, far, "requests"],
      [far, near, "answers"],
    ]) {
      sockets.push(from);
      from.on("data", (data) => (relay.loses === kind ? relay.losses++ : to.write(data)));
      from.on("close", () => to.destroy()).on("error", () => to.destroy());
    }
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  relay.port = listener.address().port;
  relay.cut = () => {
    for (const socket of sockets.splice(0)) socket.destroy();
    relay.loses = "";
  };
  relay.close = () => {
    relay.cut();
    listener.close();
  };
  return relay;
}

/** `cosweep` at 80x24, in a tmux server of its own. */
function startTerminal(args) {
  const folder = mkdtempSync(join(tmpdir(), "cosweep-"));
  const env = { ...process.env, LC_ALL: "C.UTF-8", XDG_STATE_HOME: folder, XDG_DATA_HOME: folder };
  const tmux = (...words) =>
    execFileSync("tmux", ["-S", join(folder, "socket"), "-f", "/dev/null", ...words], { encoding: "utf8", env });
  tmux("new-session", "-d", "-x", "80", "-y", "24", join(BINARIES, "cosweep"), ...args);
  const screen = () => tmux("capture-pane", "-p");
  return {
    screen,
    press: (...keys) => tmux("send-keys", ...keys),
    shows: (pattern) => eventually(screen, pattern),
    close() {
      tmux("kill-server");
      rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
