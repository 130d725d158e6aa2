// The home page: starting a game, the ways into other people's, and the lists.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { boxOf, eventually, PHONE, shows, startWorld, textOf } from "./harness.js";
import { identityOf, winRanked } from "./players.js";

const world = await startWorld();
after(() => world.close());

const WALL = ["..*..", "..*..", "..*.."];
const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

test("one click on the first screen of a phone starts a game, under the name that was offered before", async () => {
  const page = await world.home(PHONE);
  const name = await page.inputValue("#name");
  await page.reload();
  await shows(page, "#play", /Co-op · Beginner/);
  assert.ok((await boxOf(page, "#play")).bottom < 400);
  await page.tap("#play");
  await shows(page, "#mines", "10");
  assert.equal(await page.inputValue("#own-name"), name);
  assert.match(page.url(), /\/r\/\w{8}$/);
  await page.goBack();
  await shows(page, "#play", /Play/);
  await page.goForward();
  await shows(page, "#own-role", "you, host");
  await page.tap(".brand");
  await page.tap("#return");
  await shows(page, "#own-role", "you, host");
});

test("the chosen board and file stay through other choices, and a file can be removed", async () => {
  const page = await world.home();
  await page.click("#toggle-options");
  await page.check('[value="expert"]');
  await page.check('[value="duel"]');
  await shows(page, "#play", "PlayDuel · Expert");
  await page.setInputFiles("#board-file", file("mine.txt", "*..\n..."));
  await shows(page, "#play", "PlayDuel · mine.txt");
  await page.check('[value="coop"]');
  await page.setInputFiles("#board-file", file("letter.txt", "Dear all"));
  await shows(page, "#setup .alert", /That file is not a board/);
  await page.check('[value="beginner"]');
  await page.check('[value="file"]');
  await shows(page, "#play", "PlayCo-op · mine.txt");
  await page.click("#remove-file");
  await shows(page, "#play", "PlayCo-op · Beginner");
});

test("a wrong field is named, and blocks nothing once it no longer applies", async () => {
  const page = await world.home();
  await page.click("#toggle-options");
  await page.check('[value="custom"]');
  await page.fill("#mines-field", "1500");
  await page.click("#toggle-options");
  await page.click("#play");
  await shows(page, "#setup .alert", "Mines must be a whole number from 1 to 1,499.");
  await page.fill("#lives-field", "many");
  await page.check('[value="expert"]');
  await page.check('[value="duel"]');
  await page.click("#play");
  await shows(page, "#mines", "99");
});

test("a code or a link joins as it was pasted, under the name that was typed", async () => {
  const host = await world.host(WALL);
  const page = await world.home();
  const pasted = [
    ` ${host.room.toLowerCase()} `,
    `Join me at ${world.url}/r/${host.room}.`,
    `the code is ${host.room}!`,
    `(${world.url}/r/${host.room})`,
  ];
  for (const [index, text] of pasted.entries()) {
    await page.fill("#name", `ada ${index}`);
    await page.fill("#code-field", text);
    await page.press("#code-field", "Enter");
    await eventually(async () => (await host.next("member")).name, `ada ${index}`);
    await shows(page, "#own-role", "you");
    await page.click(".brand");
  }
  await page.click("#watch");
  await shows(page, "#own-role", "you, watching");
  await page.reload();
  await shows(page, "#own-role", "you, watching");
  await page.click("#leave");
  assert.equal((await host.next("left")).player, 3);
  await page.goto(`${world.url}/r/${host.room}.`);
  await shows(page, "#own-role", "you");
});

test("what goes wrong is said in plain words", async () => {
  const page = await world.home();
  await page.fill("#code-field", "ZZZZZZZZ");
  await page.press("#code-field", "Enter");
  await shows(page, "#join .alert", /^This server has no room ZZZZZZZZ/);
  for (const [text, message] of [
    ["null", /is not a whole Cosweep recording/],
    ['{"format":1,"moves":[]}', /is damaged/],
    ['{"format":1,"mo', /is not a whole Cosweep recording/],
    ['{"format":2}', /newer version/],
  ]) {
    await page.setInputFiles("#recording-file", file("game.json", text));
    await shows(page, ".panels > .list .alert", message);
  }
  await page.goto(`${world.url}/g/1234`);
  await shows(page, "#home-error", /That link is incomplete/);
  await world.crash(async () => {
    await page.click("#list-team");
    await shows(page, "#results-note", /^The server can't be reached/);
  });
});

test("quick play opens a public room, which the lobby lists to watch", async () => {
  const first = await world.home();
  await first.fill("#name", "<b>ada</b>");
  await first.click("#quick-coop");
  await shows(first, "#mines", "40");
  const second = await world.home();
  await shows(second, "#lobby", /<b>ada<\/b>Co-op · Intermediate · 1 player, waiting/);
  await second.click("#lobby >> text=Watch");
  await shows(first, "#players", /watching/);
});

test("a leaderboard marks your row, and Back from a recording returns to it", async () => {
  const page = await world.home();
  await shows(page, "#results-note", /Nobody/);
  await winRanked(world, "me", await identityOf(page));
  await winRanked(world, "other", crypto.randomUUID());
  await page.selectOption("#results-start", "no_guess");
  await shows(page, "#results .yours", /^\dme #\w{8}You/);
  assert.equal(await page.locator("#results li:not(.yours)").count(), 1);
  const list = await textOf(page, "#results");

  await page.click("#results .yours a");
  await shows(page, "#recorded", /Played by me/);
  const recording = page.url();
  await page.goBack();
  await shows(page, "#results", list);
  assert.equal(await page.inputValue("#results-start"), "no_guess");

  await page.fill("#code-field", `${recording}.`);
  await page.press("#code-field", "Enter");
  await shows(page, "#recorded", /Played by me/);
});
