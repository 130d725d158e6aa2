// Races, duels and recordings on the page.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { boxOf, clickCell, eventually, hostOnPage, isGone, PHONE, shows, startWorld, textOf } from "./harness.js";

const world = await startWorld();
after(() => world.close());

const hosting = async (mode, board, name) => hostOnPage(await world.home(), mode, board, name);
const joinAsRival = async (page) => world.member({ type: "join", room: await textOf(page, "#code"), name: "rival" });
const OPEN = "#eef1f6";

test("a recording plays from a link and from a file, and its keys work after a click on a control", async () => {
  const page = await hosting("coop", [4, 1, 0, 1, 0, 0], "board.mbf");
  await clickCell(page, 1, 2);
  await clickCell(page, 1, 3, { button: "right" });
  await clickCell(page, 1, 1);
  await page.goto(await page.getAttribute("#recording", "href"));
  await shows(page, "#move", /Move 3 of 3: .* Avoidable/);
  await page.click("text=a forced guess");
  await shows(page, "#move", /Move 1 of 3/);
  await page.keyboard.press("ArrowRight");
  await shows(page, "#move", /Move 2 of 3/);
  await page.press("#seek", "ArrowLeft");
  await shows(page, "#move", /Move 1 of 3/);
  await page.click("#step-back");
  await page.keyboard.press("Space");
  await shows(page, "#move", /Move 3 of 3/);

  const save = async (link) => (await Promise.all([page.waitForEvent("download"), page.click(link)]))[0].path();
  assert.equal(readFileSync(await save("#export-judge"), "utf8"), "1\n1 2\n*...\n");
  const file = await save("#export-json");
  await page.click(".brand");
  await page.click("#list-own");
  await shows(page, "#results", /Lost · Co-op · 1 × 4.*Not ranked: the board came from a file/);
  await page.setInputFiles("#recording-file", file);
  await shows(page, "#move", /Move 3 of 3/);
});

test("a saved board keeps its first click", async () => {
  const page = await hosting("coop", "1\r\n1 4\r\n*...\r\n");
  await shows(page, "#advice", /row 1, column 4 is safe. Start there/);
});

test("a race goes on after a crash, shows every board with its own counters, and has a rematch", async () => {
  const page = await hosting("race", "..*.*.*.\r\n");
  const rival = await joinAsRival(page);
  const stage = await boxOf(page, "#stage");
  await page.click("#begin");
  await eventually(() => page.title(), "The race is on · Cosweep");
  await rival.play("reveal", 1, 5);
  await clickCell(page, 1, 4);
  await shows(page, "#standings", /60%.*rival40%, out/);
  assert.deepEqual(await boxOf(page, "#stage"), stage);

  await world.crash(() => shows(page, "#connection", /Reconnecting/));
  await clickCell(page, 1, 6);
  await clickCell(page, 1, 8);
  await shows(page, "#headline", "You won");
  await shows(page, "#mines", "0");
  await page.click("#standings li:nth-child(2) button");
  await shows(page, "#rival", "rival's board");
  await shows(page, ".counters", "Mines left2Time–");
  await page.click("text=Rematch");
  await shows(page, "#standings", /1 win/);
  await isGone(page, "#rival");
});

test("on a phone, a race's opening and an opponent's move come into view, and the chat has room", async () => {
  // Only the far corner of this board is empty.
  const layout = Array.from({ length: 40 }, (_, row) => (row < 33 ? "*.".repeat(20) : `${"*.".repeat(16)}........`));
  const openShare = (page) =>
    page.$eval(
      "#board",
      (canvas, [red, green]) => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return (
          data.filter((value, at) => at % 4 === 0 && value === red && data[at + 1] === green).length / (data.length / 4)
        );
      },
      [1, 3].map((at) => Number.parseInt(OPEN.slice(at, at + 2), 16)),
    );
  for (const mode of ["race", "duel"]) {
    const host = await world.host(layout, { mode });
    const page = await world.visit(host.room, PHONE);
    assert.ok((await boxOf(page, ".scroller")).height > 80);
    host.send({ type: "begin" });
    await host.next("game");
    if (mode === "duel") await host.play("reveal", 38, 38);
    await eventually(async () => (await openShare(page)) > 0.05, true);
  }
});

test("a duel is explained, goes on after a crash, and says who won and why", async () => {
  const page = await hosting("duel", "*.*.*");
  await shows(page, "#rules", /a mine scores a point/);
  await page.click("#help");
  await shows(page, "dialog", /^How to play: Duel(?!.*(Flag|Chord|no mine)).*a mine scores a point/);
  await page.click("#close");
  await page.click("#play-bot");
  await page.click("#begin");
  await eventually(() => page.title(), "Your turn · Cosweep");
  await clickCell(page, 1, 1);
  await shows(page, "#detail", "You 1 · Medium bot 0 · first to 2");
  await world.crash(() => shows(page, "#connection", /Reconnecting/));
  await clickCell(page, 1, 5);
  await shows(page, "#verdict", "You won");
  await shows(page, "#summary", "You found 2 mines, and Medium bot found 0.");
});

test("a duel's loser reads so in the room, their history and the recording", async () => {
  const page = await hosting("duel", "..*.*.*.");
  const rival = await joinAsRival(page);
  await page.click("#begin");
  await shows(page, "#headline", "Your turn");
  await clickCell(page, 1, 4);
  await rival.next("diff");
  await rival.play("reveal", 1, 3);
  await page.click("#players >> text=Remove");
  await page.click("#confirm");
  await shows(page, "#verdict", "rival won by forfeit");
  await shows(page, "#summary", /^You forfeited .* by removing the opponent while behind/);

  await page.goto(await page.getAttribute("#recording", "href"));
  await shows(page, "#recorded", /^rival won by forfeit.*2nd .*forfeited/);
  await page.goto(`${world.url}/?list=own`);
  await shows(page, "#results", /Lost by forfeit, 2nd of 2 · .*1st rival/);
});

test("a quick race begins by itself, and its guest can ask for the rematch", async () => {
  const host = await world.member({ type: "quick", name: "idle", mode: "race" });
  const page = await world.home();
  await page.click("#quick-race");
  await shows(page, "#headline", "The race is on");
  // The first mine in reading order ends each racer's game.
  const cells = Array.from({ length: 256 }, (_, index) => [1 + Math.floor(index / 16), 1 + (index % 16)]);
  for (const [row, col] of cells) host.send({ type: "reveal", row, col });
  for (const cell of cells) if (!(await page.$("#result"))) await clickCell(page, ...cell);
  await shows(page, "#headline", "Nobody cleared the board");
  await page.click("text=Rematch");
  await shows(page, "#headline", /Starting soon|Get ready|The race is on/);
});
