// What a room shows around its board.

import assert from "node:assert/strict";
import { test } from "node:test";
import readQrCode from "jsqr";
import {
  boxOf,
  clickCell,
  colourAt,
  eventually,
  hostOnPage,
  isGone,
  openTab,
  PHONE,
  shows,
  spot,
  startTestWorld,
  textOf,
} from "./harness.js";

const world = await startTestWorld();

const WALL = ["..*..", "..*..", "..*.."];

test("a room's link is copied and shown as a QR code, over plain HTTP", async () => {
  const page = await world.home();
  assert.equal(await page.evaluate(() => isSecureContext), false);
  await page.fill("#name", "ada");
  await page.click("#play");
  await page.click("#copy");
  await page.press("#message", "ControlOrMeta+v");
  assert.equal(await page.inputValue("#message"), page.url());
  await shows(await openTab(await world.context(), page.url()), "#players", "adahost");

  await page.click("#show-qr");
  const pixels = await page.locator("#qr-code").evaluate(async (image) => {
    await image.decode();
    const context = new OffscreenCanvas(200, 200).getContext("2d");
    context.drawImage(image, 0, 0, 200, 200);
    return [...context.getImageData(0, 0, 200, 200).data];
  });
  assert.equal(readQrCode(Uint8ClampedArray.from(pixels), 200, 200).data, page.url());
});

test("the page's files come compressed, and aren't sent again to a browser that has them", async () => {
  for (const path of ["/r/K7QF2M9X", "/page/cosweep.js", "/page/deferred.js", "/page/cosweep.css"]) {
    const get = (headers) => fetch(`http://127.0.0.1:${world.port}${path}`, { headers });
    const [compressed, plain] = [await get(), await get({ "accept-encoding": "identity" })];
    assert.deepEqual(
      [compressed, plain].map((it) => it.headers.get("content-encoding")),
      ["gzip", null],
    );
    assert.equal(await compressed.text(), await plain.text());
    assert.equal((await get({ "if-none-match": compressed.headers.get("etag") })).status, 304);
    assert.equal((await get({ "if-none-match": '"older"' })).status, 200);
  }
});

test("a room is played without the second script, which is fetched again until it arrives", async () => {
  const host = await world.host(["*..", "..*"]);
  const page = await (await world.context()).newPage();
  await page.route("**/deferred.js*", (request) => request.abort());
  await page.goto(`${world.url}/r/${host.room}`);
  await shows(page, "#position", /Row/);
  await clickCell(page, 1, 1);
  await shows(page, "#headline", "Game lost");
  await isGone(page, "#result");
  await page.unrouteAll();
  await shows(page, "#verdict", "Game lost");
});

test("the New game dialog fits a phone, and comes back with its choices if the server refuses", async () => {
  const page = await world.home({ ...PHONE, viewport: { width: 360, height: 480 } });
  await page.tap("#play");
  await page.tap("#new-game");
  await page.check('[value="custom"]');
  await page.fill("#mines-field", "1400");
  await page.selectOption("#start-rule", "no_guess");
  const [dialog, start] = [await boxOf(page, "dialog"), await boxOf(page, "#confirm")];
  assert.ok(dialog.top >= 0 && dialog.right <= 360 && start.bottom <= 480);
  await page.tap("#confirm");
  await shows(page, "dialog .alert", /guess/);
  assert.deepEqual([await page.inputValue("#mines-field"), await page.inputValue("#start-rule")], ["1400", "no_guess"]);
  await page.fill("#mines-field", "140");
  await page.press("#mines-field", "Enter");
  await shows(page, "#mines", "140");
});

test("a hint goes when the board changes, and says when a flag is wrong", async () => {
  const page = await hostOnPage(await world.home(), "coop", "*...*.");
  await clickCell(page, 1, 3);
  await shows(page, "#headline", "Game on");
  await clickCell(page, 1, 6, { button: "right" });
  await page.click("#hint");
  await shows(page, "#advice", /^The flag on row 1, column 6 is wrong/);
  await clickCell(page, 1, 6, { button: "right" });
  await shows(page, "#advice", /^The cell at row 1, column 6 is safe/);
  await clickCell(page, 1, 1);
  await isGone(page, "#advice");
});

test("a loss shows its figures and its verdict, whose safe cell is marked, also after a reload", async () => {
  const page = await hostOnPage(await world.home(), "coop", "*...*.");
  await clickCell(page, 1, 3);
  const besideTick = async () =>
    colourAt(
      page,
      (await spot(page, 1, 6)).map((at) => at + 18),
    );
  const closed = await besideTick();
  await clickCell(page, 1, 1);
  for (const visit of [() => {}, () => page.reload()]) {
    await visit();
    await shows(page, "#review", /^Avoidable: .* row 1, column 6 \(marked ✓\) was safe/);
    await shows(page, "#figures", /3BV solved1 of 2Projected time/);
    assert.notEqual(await besideTick(), closed);
  }
});

test("a paused solo game hides its board, also after a reload", async () => {
  const page = await world.home();
  await page.click("#toggle-options");
  await page.check('[value="expert"]');
  await page.click("#play");
  await shows(page, "#position", /Row/);
  await clickCell(page, 8, 15);
  await shows(page, "#headline", "Game on");
  const opening = () => spot(page, 8, 15).then((place) => colourAt(page, place));
  const shown = await opening();
  await page.keyboard.press("p");
  await shows(page, "#headline", "Paused");
  await page.reload();
  await shows(page, "#headline", "Paused");
  assert.equal(await opening(), "#000000");
  await page.click("#resume");
  await eventually(opening, shown);
});

test("on a phone, upright or on its side, the board and its tools are in view, and a notice hides no cell", async () => {
  const host = await world.member({ type: "create", name: "host", board: { preset: "beginner" } });
  for (const [width, height] of [
    [360, 640],
    [740, 360],
  ]) {
    const page = await world.visit(host.room, { ...PHONE, viewport: { width, height } });
    const [stage, tools] = [await boxOf(page, "#stage"), await boxOf(page, "#help")];
    assert.ok(Math.max(stage.bottom, tools.bottom) <= height && tools.right <= width && !(await page.$("#map")));
    let notice;
    await eventually(async () => {
      host.send({ type: "chat", text: "hello" });
      notice = await boxOf(page, "#notice");
    }, undefined);
    assert.ok(notice.bottom <= stage.top || notice.left >= stage.right);
  }
});

test("refused chat goes back into the box", async () => {
  const page = await world.visit((await world.host(WALL)).room);
  await page.$eval("#message", (box) => box.removeAttribute("maxlength"));
  await page.fill("#message", "a".repeat(301));
  await page.press("#message", "Enter");
  await shows(page, "#notice", /300/);
  assert.equal((await page.inputValue("#message")).length, 301);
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
  await clickCell(page, 3, 3, { button: "right" });
  await eventually(async () => (await host.next("cursors")).cursors, [[2, 3, 3]]);
  host.send({ type: "cursor", row: 2, col: 5 });
  const near = async (row, col, down) => {
    const [x, y] = await spot(page, row, col);
    return colourAt(page, [x, y + down]);
  };
  const colours = () => Promise.all([near(1, 3, -7), near(3, 3, -7), near(2, 5, 28)]);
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
  await page.fill("#message", "I take the right");
  await page.press("#message", "Enter");
  await terminal.shows(/grace: I take the right/);

  terminal.press("f", "Home", "Space", "t", "left done", "Enter");
  await shows(page, "#log", /adaleft done/);
  await shows(page, "#mines", "2");
  await page.mouse.move(...(await spot(page, 1, 5)));
  await terminal.shows(/· 2 ■ ■\(■\)/);
  await clickCell(page, 1, 5);

  await shows(page, "#verdict", "Cleared!");
  await shows(page, "#shares", "ada6 cells, 1 flag, 0 mistakesgrace6 cells, 0 flags, 0 mistakes");
  await terminal.shows(new RegExp(`Cleared in ${await textOf(page, "#figures dd")}`));
  await page.click("#again");
  await terminal.shows(/grace started a new game/);
});

test("the host locks the room and removes a member, whose page says so", async () => {
  const dealer = await world.host(WALL);
  const [host, guest] = [await world.visit(dealer.room), await world.visit(dealer.room)];
  dealer.send({ type: "leave" });
  await host.click("#hosting summary");
  await host.check("#lock");
  await shows(guest, "#log", /The room is locked/);
  await host.click("#players button");
  await host.click("#confirm");
  await shows(guest, "#home-error", /The host removed you/);
  await shows(guest, "#results-note", /Nobody has set a time/);
  await guest.reload();
  await shows(guest, "#home-error", /locked/);
});
