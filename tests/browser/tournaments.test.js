// Teams, tournaments, the organiser's wall, and a whole race played back.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  boxOf,
  clickCell,
  colourAt,
  eventually,
  hostOnPage,
  isGone,
  PHONE,
  shows,
  spot,
  startTestWorld,
  textOf,
} from "./harness.js";
import { cellsOf, joinAll, revealAll, untilRunning } from "./players.js";

const world = await startTestWorld();

/** A race on this board opens its first two cells, and leaves three safe ones. */
const STRIP = ["..*.*.*."];
const SAFE = cellsOf(STRIP, ".");

async function hostGroup(mode, choices) {
  const page = await world.home();
  await page.fill("#name", "host");
  return hostOnPage(page, mode, STRIP.join("\n"), "board.txt", choices);
}

const rowsOf = (page, table) =>
  page.$$eval(`${table} tbody tr`, (rows) =>
    rows.map((row) => [...row.cells].map((cell) => cell.textContent.replace(/[\u2068\u2069]/g, ""))),
  );

const save = async (page, link) =>
  readFileSync(await (await Promise.all([page.waitForEvent("download"), page.click(link)]))[0].path(), "utf8");

test("teammates share a board and their cursors, and the race plays back side by side", async () => {
  const page = await hostGroup("race", { teams: 2 });
  const [rival, mate] = await joinAll(world, page, ["rival", "mate"]);
  await shows(page, "#teams", /Team 1Your team.*host, mate.*Team 2Join.*rival/);
  await shows(page, "#head-count", " (3)");
  await shows(page, "#detail", "You are in Team 1");
  await page.click("#shuffle");
  await page.click("#confirm");
  await page.click("#join-team-2");
  await shows(page, "#own-role", "you, host, team 2");
  rival.send({ type: "team", team: 1 });
  mate.send({ type: "team", team: 2 });
  await shows(page, "#teams", /Team 1JoinrivalTeam 2Your teamhost, mate/);
  await page.click("#begin");
  await shows(page, "#headline", "The race is on");

  const edgeOf = async (col) => {
    const [[left, y], [right]] = [await spot(page, 1, col - 1), await spot(page, 1, col)];
    return [(left + right) / 2, y];
  };
  const plain = await colourAt(page, await edgeOf(8));
  mate.send({ type: "cursor", row: 1, col: 8 });
  await eventually(async () => (await colourAt(page, await edgeOf(8))) === plain, false);
  revealAll(rival, [[1, 3]]);
  revealAll(mate, [
    [1, 4],
    [1, 6],
  ]);
  await shows(page, "#detail", "Your team: 80% · Team 1: 40%");
  await clickCell(page, 1, 8);
  await shows(page, "#verdict", "Your team won");
  await shows(page, "#summary", "Your team cleared the board, and placed 1st of 2.");
  await page.click("#standings li:nth-child(2) button");
  await shows(page, "#rival", "Team 1's board");

  const busy = { status: 503, json: { type: "error", code: "overloaded", message: "too many downloads" } };
  await page.route("**/v1/recordings/*", (request) => request.fulfill(busy), { times: 1 });
  await page.goto(await page.getAttribute("#whole-race", "href"));
  await shows(page, "#recorded h1", "Team 2 won");
  await page.keyboard.press("End");
  await shows(page, "#boards", /^Team 2: host, mate✓ [\d.]+ sTeam 1: rival✕ out$/);
  await page.keyboard.press("ArrowLeft");
  await shows(page, "#boards", /^Team 2: host, mate80%/);
  const picture = () => page.$eval("#boards canvas", (canvas) => canvas.toDataURL());
  const nearlyCleared = await picture();
  await page.keyboard.press("Home");
  await shows(page, "#boards", /^Team 2: host, mate0%Team 1: rival0%$/);
  assert.notEqual(await picture(), nearlyCleared);
});

test("an organiser runs a tournament from the wall, and its table outlasts the room's page", async () => {
  const page = await hostGroup("race", { rounds: 2, wall: true });
  const room = await textOf(page, "#code");
  await shows(page, "#large-link", new RegExp(`/r/${room}$`));
  const [fast, careless] = await joinAll(world, page, ["=fast", "<i>careless</i>"]);
  await shows(page, "#wall-lobby ul", "=fast<i>careless</i>");
  const late = await world.home(PHONE);
  await late.fill("#code-field", room);
  await page.click("#begin");
  await untilRunning(fast);

  await late.press("#code-field", "Enter");
  await shows(late, "#sitting-out", "This round started without youYou play from the next round.");
  const badge = await boxOf(late, "#wall-badge");
  assert.ok(badge.width > 0 && (await boxOf(late, "#settings")).right <= 360);
  await isGone(late, "#boards");
  revealAll(careless, [[1, 3]]);
  revealAll(fast, [[1, 4]]);
  await shows(page, "#boards", "=fast60%<i>careless</i>✕ out");
  await page.click("#hide-cells");
  await isGone(page, "#boards canvas");
  revealAll(fast, SAFE);
  await eventually(
    () => rowsOf(page, "#short-table"),
    [
      ["1", "=fast", "+2", "2"],
      ["2", "<i>careless</i>", "+1", "1"],
    ],
  );

  await page.click("#open-table");
  const outside = await (await world.context()).newPage();
  await outside.goto(await page.inputValue("#table-link"));
  await shows(outside, "#stage-of-table", "After round 1 of 2");
  await shows(outside, "#scoring", /more boards cleared, and then to less time/);
  await page.click("#close");

  await page.click("#next-round");
  await shows(late, "#detail", /^Round 2 of 2 · You 40%/);
  for (const [row, col] of SAFE.slice(2)) await clickCell(late, row, col);
  await shows(late, "#headline", /^You won/);
  revealAll(fast, SAFE);
  revealAll(careless, [[1, 3]]);
  await shows(page, "#headline", "=fast won the tournament");
  await shows(page, "#winners", /^=fast1st4 points/);
  await shows(late, "#own-standing", "You came 2nd of 3, with 3 points.");
  await shows(late, "#short-table .yours", /^2.*You\+33$/);

  await shows(outside, "#stage-of-table", "Final table, after 2 rounds");
  assert.equal(await outside.locator(".round-link").count(), 2);
  assert.deepEqual(
    JSON.parse(await save(outside, "#export-json")).rows.map(({ points }) => points),
    [4, 3, 2],
  );
  assert.match(await save(outside, "#export-csv"), /'=fast/);
});

test("a round of duels names the opponent or the bye, and the host can end it", async () => {
  const organiser = await hostGroup("duel", { rounds: 3, organise: true });
  const room = await textOf(organiser, "#code");
  const pages = [];
  for (let seat = 0; seat < 3; seat++) pages.push(await world.visit(room));
  await organiser.click("#begin");
  await shows(organiser, "#sitting-out", /^You are watching/);
  for (const page of pages) await shows(page, "#own-standing", /You play|You have a bye in round 1/);
  const headlines = await Promise.all(pages.map((page) => textOf(page, "#headline")));
  const [mover, resting] = ["Your turn", "The duels are on"].map((headline) => pages[headlines.indexOf(headline)]);
  await shows(resting, "#sitting-out", /^You have a bye/);
  for (const [col, found] of [
    [3, 1],
    [5, 2],
  ]) {
    await clickCell(mover, 1, col);
    await shows(mover, "#detail", new RegExp(`You ${found}`));
  }
  await shows(mover, "#verdict", "You won");
  await isGone(mover, "#retry-board");

  await organiser.click("#next-round");
  await shows(organiser, "#detail", /^Round 2 of 3/);
  await organiser.click("#end-round");
  await organiser.click("#confirm");
  await shows(resting, "#own-round", "In round 2, you earned 0 points.");
  await shows(resting, "#detail", /^Round 2 of 3/);
  await organiser.waitForSelector("#next-round");

  await organiser.click("#new-game");
  await organiser.click("#change-rules summary");
  await organiser.check('[value="coop"]');
  await organiser.click("#confirm");
  await shows(organiser, "dialog", /^End this tournament\?/);
  await organiser.click("#confirm");
  await shows(resting, "#headline", "Open a cell to start");
  await isGone(resting, "#tournament");
});

test("a change of mode and lives shows before its answer, and the host can hand over", async () => {
  const relay = await world.relay();
  const first = await world.host(STRIP, { mode: "race" });
  const page = await world.visit(first.room, {}, relay.port);
  first.send({ type: "host", player: 2 });
  await page.click("#new-game");
  await page.check('[value="beginner"]');
  await page.click("#change-rules summary");
  await page.check('[value="coop"]');
  await page.fill("#lives-field", "3");
  relay.loses = "requests";
  await page.click("#confirm");
  await shows(page, ".counters", "Mines left10Time0:00Lives3/3");
  await shows(page, "#status", /^Open a cell to startCo-op · Beginner/);
  await isGone(page, "#contest, #begin");
  relay.cut();
  assert.deepEqual(await first.next("rules"), { type: "rules", mode: "coop", lives: 3 });

  await shows(page, "#log", /The game is now: Co-op · 3 lives/);
  await page.click("#hosting summary");
  await page.click("#hand-over");
  await page.click("#confirm");
  await shows(page, "#players", /hosthost$/);
  await isGone(page, "#new-game");
});

test("the question about ending the last round goes when the round ends, and its table stays findable", async () => {
  const page = await hostGroup("race", { rounds: 1, organise: true });
  const players = await joinAll(world, page, ["ann", "bob"]);
  await page.click("#begin");
  await Promise.all(players.map(untilRunning));
  await page.waitForSelector("#end-round");
  await page.click("#new-game");
  await shows(page, "dialog", /^End the last round\?/);
  for (const player of players) revealAll(player, SAFE);
  await shows(page, "#headline", /won the tournament/);
  await isGone(page, "#confirm");

  await page.click("#new-game");
  await shows(page, "#restart-cost", /^This replaces the finished tournament\. The table stays/);
  await page.keyboard.press("Escape");
  await page.click("#new-tournament");
  await page.click("#confirm");
  await shows(page, "#log", /The last tournament's table stays at http\S+\/t\/[\w-]{36}/);
  await page.goto(world.url);
  await page.click("#past-tables summary");
  await page.click("#past-tables a");
  await shows(page, "#stage-of-table", "Final table, after 1 round");
});

test("members switch between playing and watching, keep their seats, and a host's address stays plain", async () => {
  const host = await hostGroup("race", { rounds: 2 });
  const room = await textOf(host, "#code");
  const guest = await world.visit(`${room}?watch`);
  await shows(host, "#switch-role", "Organise, not play");
  await host.click("#switch-role");
  await host.check("#wall");
  await shows(host, "#arrivals", "Nobody is here yet");
  assert.equal(host.url(), `${world.url}/r/${room}`);
  await host.reload();
  await shows(host, "#own-role", "you, host, watching");

  await guest.click("#switch-role");
  await shows(host, "#arrivals", "1 player here");
  await eventually(() => guest.url(), `${world.url}/r/${room}`);
  await guest.reload();
  await shows(guest, "#own-role", "you");
  await guest.click("#switch-role");
  await eventually(() => guest.url(), `${world.url}/r/${room}?watch`);
  await guest.reload();
  await shows(guest, "#own-role", "you, watching");
  assert.equal(await host.locator("#players li").count(), 1);
  await host.click("#switch-role");
  await shows(host, "#own-role", "you, host");
});

test("the wall's lobby lists the teams, and namesakes get their numbers", async () => {
  const page = await hostGroup("race", { teams: 2, rounds: 1, wall: true });
  await joinAll(world, page, ["sam", "sam", "kim"]);
  await shows(page, "#wall-lobby", /Team 1samkimTeam 2sam$/);
  await page.click("#begin");
  await shows(page, "#boards", /Team 1: sam #2, kim.*Team 2: sam #3/);
  const names = async () => (await rowsOf(page, "#short-table")).map(([, name]) => name).sort();
  await eventually(names, ["kim", "sam #2", "sam #3"]);
});

test("the wall shows a forfeited duel as such", async () => {
  const page = await hostGroup("duel", { rounds: 2, wall: true });
  const [, leaver] = await joinAll(world, page, ["ann", "bob"]);
  await page.click("#begin");
  await untilRunning(leaver);
  leaver.send({ type: "leave" });
  await shows(page, "#boards", /bob✕ forfeit/);
});
