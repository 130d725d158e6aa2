// Getting into a room, staying in it, and what it shows.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { colourAt, eventually, openTab, shows, spot, startWorld } from "./harness.js";

const world = await startWorld();
after(() => world.close());

const WALL = ["..*..", "..*..", "..*.."];

/** Cycles the focused cell's mark, and returns who the server says did it. */
async function whoMarks(page, host) {
  await shows(page, "#position", /Row/);
  await page.press("#board", "f");
  return (await host.next("diff")).by;
}

test("a room is created, and its link copied, over plain HTTP", async () => {
  const page = await (await world.context()).newPage();
  await page.goto(world.url);
  assert.equal(await page.evaluate(() => isSecureContext), false);
  await page.fill("#home-name", "ada");
  await page.check('#create [value="custom"]');
  await page.fill('#create [name="mines"]', "1500");
  await page.fill('[name="lives"]', "3");
  await page.click("text=Create a room");
  assert.match(await page.$eval('#create [name="mines"]', (input) => input.validationMessage), /1499/);
  await page.check('#create [value="expert"]');
  await page.click("text=Create a room");
  await shows(page, "#lives", "3/3");

  await page.click("#copy");
  await page.press("#line", "ControlOrMeta+v");
  assert.equal(await page.inputValue("#line"), page.url());
  const friend = await openTab(await world.context(), page.url());
  await shows(friend, "#players", "adahost");
  await shows(friend, "#mines", "99");

  await page.click("#new-game");
  await page.check('#restart [value="intermediate"]');
  await page.click('#restart [value="start"]');
  await shows(friend, "#mines", "40");
});

test("a code joins or watches, and a wrong one says so", async () => {
  const host = await world.host(WALL);
  const page = await (await world.context()).newPage();
  await page.goto(`${world.url}/r/ZZZZZZZZ`);
  await shows(page, "#home-error", "This server has no room ZZZZZZZZ.");
  await page.fill('[name="code"]', ` ${host.room.toLowerCase()} `);
  await page.click('[name="watch"]');
  assert.equal((await host.next("member")).watch, true);
  await page.waitForURL(/watch$/);
  await page.reload();
  await shows(page, "#own-role", "you, watching");
  await page.click("#leave");
  assert.equal((await host.next("left")).player, 2);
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

test("a lost connection shows, and each move and line arrives once", async () => {
  const [host, relay] = [await world.host(WALL), await world.relay()];
  const page = await world.visit(host.room, {}, relay.port);
  relay.loses = "answers";
  await page.press("#board", "f");
  await page.fill("#line", "once");
  await page.press("#line", "Enter");
  await host.next("chat");
  await host.play("mark", 2, 3, "none");

  relay.isDown = true;
  relay.cut();
  await shows(page, "#connection", "Reconnecting…");
  await page.press("#board", "ArrowUp");
  await page.press("#board", "f");
  relay.isDown = false;
  await shows(page, "#connection", "Connected");
  assert.deepEqual((await host.next("diff")).cells, [[1, 3, "F"]]);
  await shows(page, "#mines", "2");
  assert.equal((await page.textContent("#log")).match(/once/g).length, 1);
});

test("a connection that goes silent is noticed", async () => {
  const [host, relay, context] = [await world.host(WALL), await world.relay(), await world.context()];
  await context.clock.install();
  const page = await openTab(context, `${world.url.replace(world.port, relay.port)}/r/${host.room}`);
  relay.loses = "requests";
  await context.clock.runFor(10_000);
  await eventually(() => relay.losses > 0, true);
  await context.clock.runFor(10_000);
  await shows(page, "#connection", "Reconnecting…");
});

test("names and chat stay text, and inside their panels", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const host = await world.host(WALL, { name: markup });
  const page = await world.visit(host.room);
  await world.member({ type: "join", room: host.room, name: "雷".repeat(32) });
  for (const text of [markup, "W".repeat(300), "مرحبا 👋"]) host.send({ type: "chat", text });
  await host.play("reveal", 1, 3);
  await shows(page, "#hits", /onerror.* hit the mine at row 1, column 3\.$/);
  await shows(page, "#log", /<img src=x.*W{300}.*مرحبا 👋/);
  assert.equal(await page.locator("aside img").count(), 0);
  assert.ok(await page.locator("aside").evaluate((aside) => aside.scrollWidth === aside.clientWidth));

  await page.fill("#own-name", "小明");
  await page.press("#own-name", "Enter");
  await eventually(async () => (await host.next("member")).name, "小明");
});

test("flags and cursors have their players' colours, in light and dark", async () => {
  const host = await world.host(WALL);
  await host.play("mark", 1, 3, "flag");
  const page = await world.visit(host.room);
  await page.mouse.click(...(await spot(page, 3, 3)), { button: "right" });
  await eventually(async () => (await host.next("cursors")).cursors, [[2, 3, 3]]);
  host.send({ type: "cursor", row: 2, col: 5 });
  const near = async (row, col, right, down) => {
    const [x, y] = await spot(page, row, col);
    return colourAt(page, [x + right, y + down]);
  };
  const colours = () => Promise.all([near(1, 3, 0, -6), near(3, 3, 0, -6), near(2, 5, 0, 24)]);
  await eventually(colours, ["#c96f00", "#0b84c9", "#c96f00"]);
  await page.emulateMedia({ colorScheme: "dark" });
  await eventually(colours, ["#f5ad28", "#62c0f5", "#f5ad28"]);
});

test("a terminal and a page clear one board together", async () => {
  const dealer = await world.host(WALL, { watch: true });
  const terminal = world.terminal("join", `http://127.0.0.1:${world.port}/r/${dealer.room}`, "--name", "ada");
  await terminal.shows(/Players \(1\)/);
  const page = await world.visit(dealer.room);
  await page.fill("#own-name", "grace");
  await page.fill("#line", "I take the right");
  await page.press("#line", "Enter");
  await terminal.shows(/grace: I take the right/);

  terminal.press("f", "H", "Space", "t", "left done", "Enter");
  await shows(page, "#log", /adaleft done/);
  await shows(page, "#mines", "2");
  await page.mouse.move(...(await spot(page, 1, 5)));
  await terminal.shows(/· 2 ■ ■\(■\)/);
  await page.mouse.click(...(await spot(page, 1, 5)));

  await shows(page, "#verdict", "Cleared!");
  await shows(page, "#shares", "ada6 cells, 1 flag, 0 mistakesgrace6 cells, 0 flags, 0 mistakes");
  await terminal.shows(new RegExp(`Cleared in ${await page.textContent("#summary")}[^]*50% {2}grace`));
  await page.click("#again");
  await terminal.shows(/grace started a new game/);
});

test("the host locks the room and removes a member, whose page says so", async () => {
  const dealer = await world.host(WALL);
  const [host, guest] = [await world.visit(dealer.room), await world.visit(dealer.room)];
  dealer.send({ type: "leave" });
  await host.check("#lock");
  await shows(guest, "#log", /The room is locked/);
  await host.click("#players button");
  await shows(guest, "#home-error", /the host removed you/);
  await guest.reload();
  await shows(guest, "#home-error", "The host has locked the room.");
});

test("a terminal and a page both carry on through a crash of the server", async () => {
  const dealer = await world.host(WALL);
  const terminal = world.terminal("join", `http://127.0.0.1:${world.port}/r/${dealer.room}`);
  const page = await world.visit(dealer.room);
  await page.press("#board", "f");
  await terminal.shows(/Mines 2/);
  await world.crash(async () => {
    await shows(page, "#connection", "Reconnecting…");
    await terminal.shows(/reconnecting/);
    terminal.press("k", "f");
  });
  await shows(page, "#mines", "1");
  await terminal.shows(/Mines 1.*● connected/);
});
