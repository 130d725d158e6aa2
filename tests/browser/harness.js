// A real server, a real browser, and other members to play with.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { on, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, afterEach } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import WebSocket from "ws";
import { startRelay } from "./relay.js";

export const BINARIES = resolve(process.env.COSWEEP_BIN ?? "target/debug");
/** Leads to loopback, but is no secure context: the page gets what it would on a local network. */
export const HOST = "cosweep.test";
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

export const pathTo = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();

export const launchChromium = (options) =>
  chromium.launch({
    executablePath: process.env.CHROMIUM ?? pathTo("chromium"),
    args: [`--host-resolver-rules=MAP ${HOST} 127.0.0.1`, "--no-proxy-server"],
    ...options,
  });

export async function startWorld(launch = launchChromium) {
  const data = mkdtempSync(join(tmpdir(), "cosweep-"));
  let server = await startServer(data, 0);
  const { port } = server;
  const browser = await launch();
  const faults = [];
  const cleanUps = [() => browser.close(), () => server.kill(), () => rmSync(data, { recursive: true })];

  return {
    port,
    browser,
    url: `http://${HOST}:${port}`,
    /** Fails on any script error, breach of the policy, or request to another host. */
    async close() {
      for (const cleanUp of cleanUps) await cleanUp();
      assert.deepEqual(faults, []);
    },
    /** Pages that are left open go on drawing, which slows the next test down. */
    closePages: () => Promise.all(browser.contexts().map((context) => context.close())),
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
        (line) =>
          line.type() === "error" && !/WebSocket|Failed to load resource/.test(line.text()) && faults.push(line.text()),
      );
      return context;
    },
    async visit(room, settings = {}, through = port) {
      return openTab(await this.context(settings), `http://${HOST}:${through}/r/${room}`);
    },
    async home(settings = {}) {
      const page = await (await this.context(settings)).newPage();
      await page.goto(this.url);
      return page;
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
    /** What `cosweep` prints for these arguments and this input. */
    run: (args, input) => execFileSync(join(BINARIES, "cosweep"), args, { input, encoding: "utf8" }),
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
  // A test may break the connection next, which would catch the second script on its way.
  const loaded = () =>
    performance
      .getEntriesByType("resource")
      .map(({ name }) => name)
      .join();
  await eventually(() => page.evaluate(loaded), /deferred\.js/);
  return page;
}

// The functions that take a page use only what Playwright's and Puppeteer's pages have in common.

export const textOf = (page, selector) =>
  page.$eval(selector, (element) => element.textContent.replaceAll("\u00a0", " ").replace(/[\u2068\u2069]/g, ""));

export const shows = (page, selector, expected) => eventually(() => textOf(page, selector), expected);

export const isGone = (page, selector) => eventually(async () => Boolean(await page.$(selector)), false);

export const boxOf = (page, selector) => page.$eval(selector, (element) => element.getBoundingClientRect().toJSON());

/** Waits until all that has happened so far is drawn. */
export const nextFrame = (page) =>
  page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));

/** The middle of a cell, on a board that fits its view. */
export async function spot(page, row, col) {
  const [rows, cols] = (await textOf(page, "#position")).match(/(?<=of )\d+/g).map(Number);
  const { x, y, width, height } = await boxOf(page, "#board");
  const cell = Math.floor(Math.min(56, (width - 20) / cols, (height - 20) / rows));
  return [x + width / 2 + (col - 0.5 - cols / 2) * cell, y + height / 2 + (row - 0.5 - rows / 2) * cell];
}

export const clickCell = async (page, row, col, options) => page.mouse.click(...(await spot(page, row, col)), options);

/** Creates a room from the home page, on a board from a file. `group` has the teams, rounds and the host's role. */
export async function hostOnPage(page, mode, board, name = "board.txt", group = undefined) {
  await page.click("#toggle-options");
  await page.setInputFiles("#board-file", { name, mimeType: "text/plain", buffer: Buffer.from(board) });
  await shows(page, "#play", new RegExp(name));
  await page.check(`[value="${mode}"]`);
  if (group) await page.click("#group-options summary");
  if (group?.teams) await page.selectOption("#teams-field", `${group.teams}`);
  if (group?.rounds) await page.selectOption("#rounds-field", `${group.rounds}`);
  if (group?.organise || group?.wall) await page.check("#organise");
  if (group?.wall) await page.check("#wall");
  await page.click("#play");
  await shows(page, "#code", /\w/);
  return page;
}

/** The colour that the board has at a point of the page. */
export function colourAt(page, [x, y]) {
  return page.$eval(
    "#board",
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
  /** Skips to the next event of one of these types. */
  async function next(...types) {
    for (;;) {
      const timeout = sleep(30_000, undefined, { ref: false }).then(() => assert.fail(`no ${types.join(" or ")} came`));
      const event = JSON.parse((await Promise.race([messages.next(), timeout])).value[0]);
      if (types.includes(event.type)) return event;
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

/** `cosweep` at 80x24, in a tmux server of its own. */
function startTerminal(args) {
  const folder = mkdtempSync(join(tmpdir(), "cosweep-"));
  const env = {
    ...process.env,
    LC_ALL: "C.UTF-8",
    XDG_STATE_HOME: folder,
    XDG_DATA_HOME: folder,
    XDG_CONFIG_HOME: folder,
  };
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

/** Waits for the next day if this one would end during a test of the daily board. */
export async function avoidMidnight() {
  const dayMs = 24 * 60 * 60 * 1000;
  const msLeft = dayMs - (Date.now() % dayMs);
  if (msLeft < 120_000) await sleep(msLeft + 1000);
}

/** A world for one file of tests. Each test's pages close after it, so that a loaded machine keeps up. */
export async function startTestWorld() {
  const world = await startWorld();
  afterEach(() => world.closePages());
  after(() => world.close());
  return world;
}
