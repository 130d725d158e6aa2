// Keys and buttons, which must do nothing that the player didn't mean, and the settings that change them.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { boxOf, clickCell, hostOnPage, isGone, nextFrame, shows, spot, startWorld, textOf } from "./harness.js";

const world = await startWorld();
after(() => world.close());

const LAYOUT = ["*....*", "......", "*....*"];

/** A page that hosts a game in progress, and a guest who sees what happens in it. */
async function hostWithGuest() {
  const page = await hostOnPage(await world.home(), "coop", LAYOUT.join("\n"));
  const guest = await world.member({ type: "join", room: await textOf(page, "#code"), name: "guest" });
  await shows(page, "#players", /guest/);
  await clickCell(page, 1, 2);
  await guest.next("diff");
  await shows(page, "#headline", "Game on");
  return { page, guest };
}

async function moveWithLetters(page) {
  for (const control of ["#settings", "#keys summary", "#letter-moves", "#close"]) await page.click(control);
  await isGone(page, "dialog");
  await page.mouse.move(0, 0);
  await page.focus("#board");
}

/** A double click that gives the page time to change in between. */
async function doubleClick(page, selector) {
  const { x, y, width, height } = await boxOf(page, selector);
  await page.mouse.move(x + width / 2, y + height / 2);
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await nextFrame(page);
  }
}

/** What the guest sees next, after the page has sent a last line of chat. */
async function nextAfterChat(page, guest) {
  await page.fill("#message", "done");
  await page.press("#message", "Enter");
  return (await guest.next("chat", "diff", "game", "member", "left")).type;
}

test("the keyboard plays, and the focused cell is announced", async () => {
  const host = await world.host(LAYOUT);
  const page = await world.visit(host.room);
  await moveWithLetters(page);
  for (const [keys, announcement] of [
    // The first Space only shows which cell it would open.
    ["Space", "closed, row 2, column 3"],
    ["ArrowUp h", "closed, row 1, column 2"],
    ["Space", "1, row 1, column 2"],
    ["a F", /^flag of .+, row 1, column 1$/],
    ["d c", "1, row 1, column 2"],
    ["l", "empty, row 1, column 3"],
    ["Shift+ArrowDown End", "closed, row 3, column 6"],
    [",", "closed, row 3, column 1"],
    ["Enter", "mine that was hit, row 3, column 1"],
  ]) {
    for (const key of keys.split(" ")) await page.keyboard.press(key);
    await shows(page, "#announcer", announcement);
  }
  await page.keyboard.press("n");
  await page.click("#confirm");
  assert.equal((await host.next("game")).by, 2);
});

test("the keys work on a layout without Latin letters", async () => {
  const host = await world.host(LAYOUT);
  const page = await world.visit(host.room);
  await moveWithLetters(page);
  const session = await page.context().newCDPSession(page);
  for (const [key, code] of [
    ["л", "KeyK"],
    ["ю", "Period"],
    ["а", "KeyF"],
  ]) {
    await session.send("Input.dispatchKeyEvent", { type: "keyDown", key, code, text: key });
  }
  assert.deepEqual((await host.next("diff")).cells, [[1, 4, "F"]]);
});

test("a held key repeats only movement", async () => {
  const { page, guest } = await hostWithGuest();
  for (const key of ["ArrowRight", "f"]) {
    for (let repeat = 0; repeat < 3; repeat++) await page.keyboard.down(key);
    await page.keyboard.up(key);
  }
  assert.deepEqual((await guest.next("diff")).cells, [[1, 5, "F"]]);
  assert.equal(await nextAfterChat(page, guest), "chat");
});

/** Sends keys without waiting for each, so that a slow machine puts no pause between them. */
async function typeInOneGo(page, text) {
  const session = await page.context().newCDPSession(page);
  await Promise.all(
    [...text].map((key) => session.send("Input.dispatchKeyEvent", { type: "keyDown", key, text: key })),
  );
}

test("a message that is typed at the board goes to the chat, and changes nothing", async () => {
  const { page, guest } = await hostWithGuest();
  // With this wrong flag, a chord of the number under the mouse would lose the game.
  await guest.play("mark", 2, 2, "flag");
  await shows(page, "#mines", "3");
  for (const text of [
    "nice one",
    "brb",
    "good luck",
    "haha, nice",
    "1 sec",
    "can you help",
    "xd",
    "a mine",
    "... what",
  ]) {
    await clickCell(page, 2, 2);
    await page.mouse.move(...(await spot(page, 1, 2)));
    await typeInOneGo(page, text);
    await page.keyboard.press("Enter");
    assert.equal((await guest.next("chat", "diff", "game", "member", "assisted")).text, text);
  }
  await clickCell(page, 2, 2);
  await page.mouse.move(...(await spot(page, 3, 3)));
  await typeInOneGo(page, "fine");
  for (const mark of "F#") assert.deepEqual((await guest.next("diff")).cells, [[3, 3, mark]]);
  assert.equal(await page.inputValue("#message"), "fine");
});

test("keys that follow the mouse are moves, and so are letters once Escape has said so", async () => {
  const { page, guest } = await hostWithGuest();
  for (const [cell, key, shown] of [
    [[1, 1], "f", "F"],
    [[3, 2], "Space", "1"],
  ]) {
    await page.mouse.move(...(await spot(page, ...cell)));
    await page.keyboard.press(key);
    assert.deepEqual((await guest.next("diff")).cells, [[...cell, shown]]);
  }
  await typeInOneGo(page, "kh");
  await shows(page, "#notice", /press Esc/);
  await page.keyboard.press("Escape");
  await typeInOneGo(page, "hjf");
  assert.deepEqual((await guest.next("diff")).cells, [[3, 1, "F"]]);
  assert.equal(await page.inputValue("#message"), "");
});

test("no key alone answers a question with yes", async () => {
  const { page, guest } = await hostWithGuest();
  await page.keyboard.press("n");
  await shows(page, "dialog", /ends the current game for everyone/);
  for (const key of ["ArrowDown", "Enter", "Space", "y", "Escape"]) await page.keyboard.press(key);
  await isGone(page, "dialog");
  assert.equal(await nextAfterChat(page, guest), "chat");
});

test("a double click on Remove, Add or Play again acts once", async () => {
  const { page, guest } = await hostWithGuest();
  for (const name of ["second", "third"]) await world.member({ type: "join", room: guest.room, name });
  await shows(page, "#players", /third/);
  await doubleClick(page, '[aria-label="Remove second"]');
  await doubleClick(page, "#confirm");
  assert.equal((await guest.next("left")).player, 3);
  assert.equal(await nextAfterChat(page, guest), "chat");

  await clickCell(page, 1, 1);
  await shows(page, "#again", "Play again");
  await doubleClick(page, "#again");
  await guest.next("game");
  assert.equal(await nextAfterChat(page, guest), "chat");

  await page.click("#hosting summary");
  await doubleClick(page, "#add-bot");
  await page.fill("#message", "last");
  await page.press("#message", "Enter");
  await shows(page, "#log", /last$/);
  assert.equal((await textOf(page, "#players")).match(/Medium bot/g).length, 1);
});

test("settings change the marks, the chord, the keys, the theme and the default board, and are kept", async () => {
  const page = await world.home();
  await page.click("#settings");
  await page.uncheck("#question-marks");
  await page.selectOption("#chord-style", "separate");
  await page.selectOption("#theme", "dark");
  await page.selectOption("#default-board", "expert");
  await page.fill("#settings-name", "grace");
  await page.click("#keys summary");
  await page.click("#key-mark");
  await page.keyboard.press("d");
  await shows(page, "#key-right", "L ");
  await page.click("#close");
  await page.reload();
  await shows(page, "#play", /Expert/);
  assert.equal(await page.getAttribute("html", "data-theme"), "dark");

  const host = await world.host(LAYOUT);
  await host.play("reveal", 1, 2);
  await page.goto(`${world.url}/r/${host.room}`);
  assert.equal((await host.next("member")).name, "grace");
  await shows(page, "#position", /Row/);
  await page.mouse.move(...(await spot(page, 1, 1)));
  for (const mark of "F#F") {
    await page.keyboard.press("d");
    assert.deepEqual((await host.next("diff")).cells, [[1, 1, mark]]);
  }
  await clickCell(page, 1, 2);
  assert.equal(await nextAfterChat(page, host), "chat");
  await clickCell(page, 1, 2, { button: "middle" });
  assert.deepEqual((await host.next("diff")).at, [1, 2]);
});
