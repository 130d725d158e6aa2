// Hints, races, duels, the lobby, leaderboards and recordings on the page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { colourAt, eventually, shows, spot, startWorld } from "./harness.js";

const world = await startWorld();
after(() => world.close());

const click = async (page, row, col) => page.mouse.click(...(await spot(page, row, col)));

async function home() {
  const page = await (await world.context()).newPage();
  await page.goto(world.url);
  return page;
}

async function hosting(mode, name, buffer) {
  const page = await home();
  await page.setInputFiles('#create [name="layout"]', { name, mimeType: "text/plain", buffer: Buffer.from(buffer) });
  await shows(page, "#create .file span", name);
  await page.check(`[value="${mode}"]`);
  await page.click("text=Create a room");
  await shows(page, "#position", /Row/);
  return page;
}

test("a hint is drawn, a loss is judged, and its recording plays from a link and from a file", async () => {
  const page = await hosting("coop", "board.mbf", [4, 1, 0, 1, 0, 0]);
  await click(page, 1, 2);
  const [x, y] = await spot(page, 1, 4);
  const closed = await colourAt(page, [x + 15, y + 15]);
  await page.click("#hint");
  await shows(page, "#advice", /Safe: row 1, column 4/);
  await eventually(async () => (await colourAt(page, [x + 15, y + 15])) === closed, false);
  await click(page, 1, 1);
  await shows(page, "#review", "Avoidable: that move risked 50.0%, and row 1, column 4 was safe.");
  await shows(page, "#summary", /assisted/);

  await page.goto(await page.getAttribute("#recording", "href"));
  await shows(page, "#move", /Move 2 of 2: .* Avoidable/);
  await page.click("text=a forced guess");
  await shows(page, "#move", /Move 1 of 2/);
  const save = async (link) => (await Promise.all([page.waitForEvent("download"), page.click(link)]))[0].path();
  assert.equal(readFileSync(await save("#export-judge"), "utf8"), "1\n1 2\n*...\n");
  const file = await save("#export-json");

  await page.goto(world.url);
  await page.selectOption('[name="who"]', "own");
  await shows(page, "#results", /Lost; .*Co-op, 1 × 4.*Not ranked: the layout was given/);
  await page.setInputFiles("#recording-file", file);
  await shows(page, "#move", /Move 2 of 2/);
});

test("a race goes on after a crash, shows every board, and has a rematch", async () => {
  const page = await hosting("race", "track.txt", "..*.*.*.\r\n");
  const rival = await world.member({ type: "join", room: await page.textContent("#code"), name: "rival" });
  await page.click("#begin");
  await shows(page, "#countdown", /[123]/);
  await rival.next("game");
  await rival.play("reveal", 1, 5);
  await click(page, 1, 4);
  await shows(page, "#standings", /60%.*rival40%, out/);

  await world.crash(() => shows(page, "#connection", /Reconnecting/));
  await click(page, 1, 6);
  await click(page, 1, 8);
  await shows(page, "#phase", "You won");
  const [own, mine] = [await spot(page, 1, 5), await colourAt(page, await spot(page, 1, 5))];
  await page.click("#standings li:nth-child(2) button");
  await eventually(async () => (await colourAt(page, own)) === mine, false);
  await page.click("text=Rematch");
  await shows(page, "#phase", "Get ready");
  await shows(page, "#standings", /1 win/);
});

test("a duel with a bot goes on after a crash", async () => {
  const page = await hosting("duel", "duel.txt", "*.*.*");
  await page.click("#add-bot");
  await shows(page, "#standings", /Medium bot/);
  await page.click("#begin");
  await shows(page, "#phase", "Your turn");
  await click(page, 1, 1);
  await shows(page, "#standings", /1 mine, 2 to win/);
  await world.crash(() => shows(page, "#connection", /Reconnecting/));
  await click(page, 1, 5);
  await shows(page, "#phase", "You won");
});

test("quick play opens a public room, which the lobby lists to watch", async () => {
  const first = await home();
  await first.fill("#home-name", "<b>ada</b>");
  await first.click("#quick");
  await shows(first, "#mines", "40");
  const second = await home();
  await shows(second, "#lobby", /<b>ada<\/b>Co-op, 16 × 16, 40 mines; 1 player, waiting/);
  await second.click("#lobby >> text=Watch");
  await shows(first, "#players", /watching/);
});

test("a duel's loser reads so in the room, their history and the recording", async () => {
  const page = await hosting("duel", "duel.txt", "..*.*.*.");
  const rival = await world.member({ type: "join", room: await page.textContent("#code"), name: "rival" });
  await page.click("#begin");
  await shows(page, "#phase", "Your turn");
  await click(page, 1, 4);
  await rival.next("diff");
  await rival.play("reveal", 1, 3);
  page.once("dialog", (warning) => warning.accept());
  await page.click("#players >> text=Remove");
  await shows(page, "#verdict", "Lost by forfeit, 2nd of 2");
  await shows(page, "#summary", /rival.* won by forfeit/);
  await shows(page, "#ranking", "Not ranked: only co-op games have leaderboards.");

  await page.goto(await page.getAttribute("#recording", "href"));
  await shows(page, "#recorded", /rival.* won by forfeit.*2nd .*forfeited/);
  await page.goto(world.url);
  await page.selectOption('[name="who"]', "own");
  await shows(page, "#results", /Lost by forfeit, 2nd of 2; .*1st .*rival/);
});

test("a saved board keeps its first click", async () => {
  const page = await hosting("coop", "saved.in", "1\r\n1 4\r\n*...\r\n");
  await shows(page, "#advice", /Start at row 1, column 4/);
});

test("a quick race begins by itself, and its guest can ask for the rematch", async () => {
  const host = await world.member({ type: "quick", name: "idle", mode: "race" });
  const page = await home();
  await page.check('[value="race"]');
  await page.click("#quick");
  await shows(page, "#phase", "Starting soon");
  await host.next("game");
  // The first mine in reading order ends each racer's game.
  const cells = Array.from({ length: 256 }, (_, index) => [1 + Math.floor(index / 16), 1 + (index % 16)]);
  for (const [row, col] of cells) host.send({ type: "reveal", row, col });
  for (const cell of cells) if (await page.isHidden("#result")) await click(page, ...cell);
  await shows(page, "#phase", "Nobody cleared the board");
  await page.click("text=Rematch");
  await shows(page, "#phase", "Starting soon");
});
