// Slow, silent and broken connections, and the ways back to a seat.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  clickCell,
  colourAt,
  eventually,
  HOST,
  launchChromium,
  nextFrame,
  openTab,
  shows,
  spot,
  startWorld,
  textOf,
} from "./harness.js";

// Playwright turns the back/forward cache off unless it is told not to.
const world = await startWorld(() => launchChromium({ ignoreDefaultArgs: ["--disable-back-forward-cache"] }));
after(() => world.close());

const WALL = ["..*..", "..*..", "..*.."];
const [PRESSED, SECOND_PLAYER] = ["#8797b2", "#0b84c9"];

/** Cycles the focused cell's mark, and returns who the server says did it. */
async function whoMarks(page, host) {
  await shows(page, "#position", /Row/);
  await page.keyboard.press("f");
  return (await host.next("diff")).by;
}

async function throughRelay() {
  const [host, relay] = [await world.host(WALL), await world.relay()];
  return { host, relay, page: await world.visit(host.room, {}, relay.port) };
}

async function say(page, text) {
  await page.fill("#message", text);
  await page.press("#message", "Enter");
}

test("a mark and a press show before any answer, and give way to what the server says", async () => {
  const { host, relay, page } = await throughRelay();
  relay.loses = "requests";
  await clickCell(page, 1, 3, { button: "right" });
  await clickCell(page, 3, 2);
  await page.mouse.move(0, 0);
  await nextFrame(page);
  const [x, y] = await spot(page, 1, 3);
  assert.equal(await colourAt(page, [x, y - 7]), SECOND_PLAYER);
  assert.equal(await colourAt(page, await spot(page, 3, 2)), PRESSED);
  assert.equal(await textOf(page, "#mines"), "2");

  host.send({ type: "restart" });
  await host.next("game");
  relay.cut();
  await shows(page, "#mines", "3");
  await eventually(async () => (await colourAt(page, await spot(page, 3, 2))) === PRESSED, false);
});

test("a click right after your own restart lands on the new board", async () => {
  const { host, relay, page } = await throughRelay();
  await host.play("reveal", 1, 3);
  await shows(page, "#again", "Play again");
  relay.loses = "answers";
  await page.click("#again");
  await clickCell(page, 1, 2);
  assert.deepEqual((await host.next("diff")).cells, [[1, 2, "2"]]);
});

test("moves and chat that wait for a reconnect are visible, survive a reload, and arrive once", async () => {
  const { host, relay, page } = await throughRelay();
  relay.loses = "answers";
  await say(page, "handled");
  await host.next("chat");
  relay.refusesSockets = true;
  relay.cut();
  await shows(page, "#connection", "Reconnecting…");
  await clickCell(page, 1, 3, { button: "right" });
  await say(page, "later");
  await shows(page, "#waiting", "1 move waiting to be sent");
  await shows(page, "#log", /later \(sending…\)/);

  await page.reload();
  await shows(page, "#loading", /can't be reached/);
  relay.refusesSockets = false;
  assert.deepEqual((await host.next("diff", "chat")).cells, [[1, 3, "F"]]);
  assert.equal((await host.next("diff", "chat")).text, "later");
  await eventually(async () => (await textOf(page, "#log")).match(/handled|later|sending/g), ["handled", "later"]);
});

test("a link that goes silent is shown, and then replaced", async () => {
  const { host, relay, page } = await throughRelay();
  relay.silence();
  relay.refusesSockets = true;
  await clickCell(page, 1, 3, { button: "right" });
  await shows(page, "#waiting", /1 move/);
  relay.refusesSockets = false;
  assert.deepEqual((await host.next("diff")).cells, [[1, 3, "F"]]);
  await shows(page, "#connection", "Connected");
});

test("while the server is down, the page asks over HTTP and not with more sockets", async () => {
  const { relay, page } = await throughRelay();
  relay.isDown = true;
  relay.firstLines = [];
  relay.cut();
  await eventually(() => relay.firstLines.filter((line) => line.startsWith("HEAD")).length >= 2, true);
  assert.equal(relay.firstLines.filter((line) => line.includes("/v1/ws")).length, 1);
  relay.isDown = false;
  await shows(page, "#connection", "Connected");
});

test("a reload or a reopened tab keeps the seat, but two tabs are two players", async () => {
  const host = await world.host(WALL);
  const first = await world.visit(host.room);
  const [context, url] = [first.context(), first.url()];
  await first.reload();
  assert.equal(await whoMarks(first, host), 2);

  // A window that a page opens starts with a copy of its session storage, as a duplicated tab does.
  const [duplicate] = await Promise.all([context.waitForEvent("page"), first.evaluate(() => void open(location.href))]);
  assert.equal(await whoMarks(duplicate, host), 3);
  const third = await openTab(context, url);
  assert.equal(await whoMarks(third, host), 4);
  await third.close();
  await shows(first, "#players", /away/);
  await first.reload();
  assert.equal(await whoMarks(first, host), 2);
  assert.equal(await whoMarks(await openTab(context, url), host), 4);
});

test("a seat that the released page saved is taken again, and a move from long ago is not sent", async () => {
  const host = await world.host(WALL);
  const earlier = await world.member({ type: "join", room: host.room, name: "ada" });
  earlier.close();
  const page = await world.home();
  const waiting = [{ type: "reveal", row: 1, col: 3, game: 1, id: 9 }];
  for (const more of [{}, { waiting }]) {
    const seat = JSON.stringify({ token: earlier.token, savedAt: Date.now() - 3_600_000, isVacated: true, ...more });
    await page.evaluate(([key, seat]) => localStorage.setItem(key, seat), [`seat ${host.room} play 2`, seat]);
    await page.goto(`${world.url}/r/${host.room}`);
    assert.equal(await whoMarks(page, host), 2);
    await shows(page, "#headline", "Open a cell to start");
    await page.goto(world.url);
  }
});

test("going to another page disconnects, and Back through the cache returns to the seat", async () => {
  const host = await world.host(WALL);
  const page = await world.visit(host.room);
  await host.next("member");
  await page.evaluate(() => Object.assign(window, { isSameDocument: true }));
  await page.goto(`http://${HOST}:${world.port}/healthz`);
  assert.equal((await host.next("member")).away, true);
  await page.evaluate(() => history.back());
  const { player, away } = await host.next("member");
  assert.deepEqual([player, away], [2, undefined]);
  await eventually(() => page.evaluate(() => window.isSameDocument), true);
});

test("after a tab crashes, the link leads the host back into their locked room", async () => {
  const page = await world.home();
  await page.click("#play");
  await page.click("#hosting summary");
  await page.check("#lock");
  await shows(page, "#log", /The room is locked/);
  const [context, url] = [page.context(), page.url()];
  const session = await context.newCDPSession(page);
  await Promise.all([page.waitForEvent("crash"), void session.send("Page.crash").catch(() => {})]);
  await shows(await openTab(context, url), "#own-role", "you, host");
});

test("a terminal and a page both carry on through a crash of the server", async () => {
  const dealer = await world.host(WALL);
  const terminal = world.terminal("join", `http://127.0.0.1:${world.port}/r/${dealer.room}`);
  const page = await world.visit(dealer.room);
  await page.keyboard.press("f");
  await terminal.shows(/Mines 2/);
  await world.crash(async () => {
    await shows(page, "#connection", "Reconnecting…");
    await terminal.shows(/reconnecting/i);
    terminal.press("Up", "f");
  });
  await shows(page, "#mines", "1");
  await terminal.shows(/Mines 1.*● connected/i);
});
