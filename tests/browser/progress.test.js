// A player's own record: statistics, identity codes, retries, challenges and the daily board.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  avoidMidnight,
  clickCell,
  eventually,
  hostOnPage,
  isGone,
  PHONE,
  shows,
  startTestWorld,
  textOf,
} from "./harness.js";
import { clickerFor, identityOf, playBeginner, playDaily, solve, winRanked } from "./players.js";

const world = await startTestWorld();

const fitsWidth = (page) => page.evaluate(() => document.documentElement.scrollWidth <= 360);

test("the statistics start empty, and then have each board's figures, a chart and the best games", async () => {
  const page = await world.home(PHONE);
  await page.tap("#to-stats");
  await shows(page, "#no-games", /^No games yet/);
  const identity = await identityOf(page);
  const other = await world.host(["*.*"], { identity });
  await other.play("reveal", 1, 1);
  const games = [];
  while (games.filter(({ result }) => result.ranked).length < 2) games.push(await playBeginner(world, "me", identity));
  const streak = games.length;
  await page.reload();
  await shows(
    page,
    "#totals",
    new RegExp(`Games${streak + 1}Win rate\\d+%${streak} winsWinning streak${streak}Best: ${streak}`),
  );
  await shows(page, "#board-totals", /Win rate100%/);
  assert.match(await page.getAttribute("#chart", "aria-label"), /^Mean time in seconds, by games played. It goes from/);
  await page.tap("#progress >> text=Win rate");
  await shows(page, "#chart", /^Games won, in %020406080100.*Games played$/);
  await shows(page, "#chart-table tbody tr", /^1.*100%$/);
  assert.ok(await fitsWidth(page));

  await page.tap("#best-times a");
  await shows(page, "#recorded", /^Cleared.*Played by me/);
  await page.goBack();
  await page.selectOption("#stats-board", { index: 1 });
  await page.reload();
  await shows(page, "#board-totals", /Games1Win rate0%/);
  await shows(page, "#performance", /No time counts yet/);
});

test("a win says that it is a personal best, and its rank", async () => {
  const page = await world.home();
  const click = clickerFor(page);
  await page.click("#toggle-options");
  await page.selectOption("#start-rule", "no_guess");
  await page.click("#play");
  await shows(page, "#position", /Row/);
  while (!(await solve(world, [5, 5], click)).result.ranked) await page.click("#again");
  await shows(page, "#placing", /^(Personal best.*!|Your \w+ best\.) \d+\w\w on the leaderboard\.$/);
});

test("a code carries a record to another browser once, which can then switch back", async () => {
  const [first, second] = [await world.home(), await world.home()];
  await winRanked(world, "first", await identityOf(first));
  const ownIdentity = await identityOf(second);
  await (await world.host(["*.*"], { identity: ownIdentity })).play("reveal", 1, 1);
  await first.click("#settings");
  await first.click("#identity summary");
  await first.click("#get-code");
  await shows(first, "#code-note", /for another 4:\d\d/);
  const code = await textOf(first, "#identity-code");

  await second.click("#to-stats");
  await second.click("#other-device");
  async function claim() {
    await second.fill("#claim-field", code.toLowerCase());
    await second.press("#claim-field", "Enter");
    await second.click("#claim-yes");
  }
  await claim();
  await shows(second, "#identity-done", /now shares.*which has \d+ games?\./);
  await shows(second, "#board-totals", /Win rate100%/);
  await claim();
  await shows(second, "#identity .alert", /code/);
  await shows(second, "#earlier-records", /^1 game, until/);
  await second.click("text=Switch back");
  await shows(second, "#board-totals", /Games1Win rate0%/);
  assert.equal(await identityOf(second), ownIdentity);
});

test("a board is retried, and a challenge hides it until the friend plays against its time", async () => {
  const page = await world.home();
  await page.fill("#name", "ada");
  await hostOnPage(page, "coop", "..*.*.");
  await clickCell(page, 1, 1);
  await clickCell(page, 1, 3);
  await page.click("#retry-board");
  await shows(page, "#detail", /^Repeated board/);
  await isGone(page, "#result");
  for (const col of [1, 4, 6]) await clickCell(page, 1, col);
  await shows(page, "#ranking", "Not ranked: the board had been played before.");
  const time = await textOf(page, "#figures dd");
  await page.click("#challenge-friend");
  const link = await page.inputValue("#challenge-link");
  await page.click("#copy-challenge-link");
  await shows(page, "dialog", /Copied/);

  const friend = await world.home();
  await friend.fill("#code-field", `try ${link}!`);
  await friend.press("#code-field", "Enter");
  await shows(friend, "h1", "Can you beat ada?");
  await friend.reload();
  await shows(friend, "#time-to-beat", time);
  await isGone(friend, "canvas");
  await friend.click("#accept");
  await shows(friend, "#detail", `To beat: ${time} by ada · Co-op · 1 × 6, 2 mines`);
  for (const col of [1, 4, 6]) await clickCell(friend, 1, col);
  await shows(friend, "#beaten", new RegExp(`^You (beat|missed|tied with) ada's time of ${time}`));

  await friend.goto(link.replace("/c/", "/g/"));
  await friend.click("#retry-board");
  await shows(friend, "#detail", /^To beat/);
  for (const col of [1, 3]) await clickCell(friend, 1, col);
  await shows(friend, "#beaten", `You didn't beat ada's time of ${time}.`);
  await shows(friend, "#again", "Retry");
  await friend.click("#again");
  await shows(friend, "#detail", new RegExp(`^To beat: ${time} by ada`));
});

test("the daily board has one attempt, no controls that it refuses, and a result to copy", async () => {
  await avoidMidnight();
  const { first } = await playDaily(world, "early bird");
  const page = await world.home();
  const click = clickerFor(page);
  await page.click("#to-daily");
  await shows(page, "#leaders", /^1early bird/);
  await shows(page, "#attempt", /Your streak0 days.*Next board in\d+:\d\d:\d\d/);
  await isGone(page, "#leaders a");
  await page.click("#play-daily");
  await shows(page, "#headline", "Open the marked cell to start");
  await isGone(page, "#pause, #hint, #new-game, #invitation, #members, #chat");
  await page.keyboard.press("n");
  await shows(page, "#notice", /only one attempt/);

  await solve(world, first, click);
  await shows(page, "#placing", /(1st|2nd) on the day's leaderboard/);
  await shows(page, "#streak", "Your streak: 1 day (best: 1).");
  const share = await page.inputValue("#share");
  await isGone(page, "#again, #retry-board, #challenge-friend, #recording");
  await page.click("#to-daily");
  await shows(page, "#leaders .yours", /You/);
  await eventually(() => page.inputValue("#share"), share);
  await isGone(page, "#play-daily");

  await page.check('[value="expert"]');
  await page.click("#play-daily");
  await shows(page, "#mines", "99");
  await page.reload();
  await shows(page, "#detail", "Daily board · Expert");
  await page.goto(`${world.url}/?list=own`);
  await shows(page, "#results", /^Won · Daily board · Beginner.*counts for the day's leaderboard/);
});

test("typing at the daily board makes no move until Esc", async () => {
  await avoidMidnight();
  const page = await world.home();
  await page.click("#to-daily");
  await page.click("#play-daily");
  await shows(page, "#headline", "Open the marked cell to start");
  await page.focus("#board");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("hello off for lunch\n");
  await shows(page, "#notice", /looks like typing/);
  await page.keyboard.press("Escape");
  await page.keyboard.press("f");
  await shows(page, "#mines", "9");
  await shows(page, "#headline", "Open the marked cell to start");
});

test("the Join field opens the daily boards and the statistics, and a broken link offers no retry", async () => {
  const page = await world.home();
  for (const [path, title] of [
    ["daily?board=expert", /^Daily board/],
    ["stats", /^Your statistics/],
  ]) {
    await page.fill("#code-field", `${world.url}/${path}`);
    await page.press("#code-field", "Enter");
    await eventually(() => page.title(), title);
    assert.equal(page.url(), `${world.url}/${path}`);
    await page.goBack();
  }
  await page.goto(`${world.url}/g/6e8a0c2f`);
  await shows(page, "#home-error", /That link is incomplete/);
  await isGone(page, "#retry");
});
