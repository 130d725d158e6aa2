// Takes a picture of every screen of the page at five sizes, light and dark, into target/screenshots.
// Arguments choose among the widths and the scenes, as in `npm run screenshots -- 1920 wall`.

import { clickCell, hostOnPage, nextFrame, PHONE, shows, spot, startWorld, textOf } from "./harness.js";
import {
  cellsOf,
  clickerFor,
  identityOf,
  joinAll,
  playBeginner,
  playDaily,
  revealAll,
  solve,
  untilRunning,
} from "./players.js";

const DEVICES = {
  360: PHONE,
  740: { ...PHONE, viewport: { width: 740, height: 360 } },
  768: { viewport: { width: 768, height: 1024 }, hasTouch: true },
  1440: { viewport: { width: 1440, height: 900 } },
  1920: { viewport: { width: 1920, height: 1080 } },
};
const NAMES =
  `Ada Grace Linus Margaret Alan Barbara Edsger Frances Donald Hedy Ken Radia Dennis Sophie Niklaus Karen Tim Annie
  Guido Jean Bjarne Mary Yukihiro Evelyn Brian Katherine John Dorothy Maximiliana Leslie`.split(/\s+/);
const world = await startWorld();

/** An intermediate board that is the same every time, with an opening in its middle. */
function sampleLayout(rows = 16, cols = 16) {
  let seed = 11;
  const isMine = (row, col) => {
    seed = (seed * 48271) % 2147483647;
    return seed % 100 < 17 && Math.hypot(row - rows / 2, col - cols / 2) > 3;
  };
  return Array.from({ length: rows }, (_, row) =>
    Array.from({ length: cols }, (_, col) => (isMine(row, col) ? "*" : ".")).join(""),
  );
}

async function shoot(page, width, name) {
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await nextFrame(page);
    const fullPage = !(await page.$("dialog"));
    await page.screenshot({ path: `target/screenshots/${width}-${colorScheme}-${name}.png`, fullPage, scale: "css" });
  }
}

async function shootDialog(page, width, opener, name) {
  await page.click(opener);
  await shoot(page, width, name);
  await page.keyboard.press("Escape");
}

async function coop(width, device) {
  const layout = Number(width) >= 1440 ? sampleLayout(16, 30) : sampleLayout();
  const page = await world.home(device);
  await page.fill("#name", "Ada");
  await hostOnPage(page, "coop", layout.join("\n"));
  await shootDialog(page, width, "#new-game", "new-game");
  await page.press("#board", "ArrowUp");
  await page.press("#board", "Enter");
  const room = await textOf(page, "#code");
  const middle = layout[0].length / 2;
  for (const [index, name] of ["Grace", "Linus"].entries()) {
    const friend = await world.member({ type: "join", room, name });
    const isTheirs = ([row, col]) => Math.hypot(row - 8, (col - middle) / 1.5) < 6 && col > middle === (index === 0);
    for (const [row, col] of cellsOf(layout, ".").filter(isTheirs)) friend.send({ type: "reveal", row, col });
    for (const [row, col] of cellsOf(layout, "*").filter(isTheirs))
      friend.send({ type: "mark", row, col, mark: "flag" });
    friend.send({ type: "chat", text: ["I'll take the right side", "Then the left is mine"][index] });
    await shows(page, "#log", new RegExp(`${name}.*${["right", "left"][index]}`));
    if (index === 0) continue;
    await shoot(page, width, "coop");
    await page.click("#hint");
    await shows(page, "#advice", /safe/);
    await shoot(page, width, "hint");
    for (const name of ["help", "settings", "show-qr"]) await shootDialog(page, width, `#${name}`, name);
    await friend.play("reveal", ...cellsOf(layout, "*")[0]);
  }
  await shows(page, "#review", /./);
  await shoot(page, width, "lost");
  await page.goto(await page.getAttribute("#recording", "href"));
  await page.press("#board", "End");
  await shoot(page, width, "recording");
  await page.goto(`${world.url}/?list=own`);
  await shows(page, "#results", /Lost/);
  await shoot(page, width, "home");
  await page.click("#toggle-options");
  await page.check('[value="custom"]');
  await shoot(page, width, "home-options");
  await page.click("#play");
  await shows(page, "#position", /of 50/);
  await page.click("#board");
  await page.click("#pause");
  await shoot(page, width, "paused");
}

async function contest(width, device, mode) {
  const layout = sampleLayout(9, 9);
  const page = await hostOnPage(await world.home(device), mode, layout.join("\n"));
  await shoot(page, width, `${mode}-waiting`);
  const rival = await world.member({ type: "join", room: await textOf(page, "#code"), name: "Grace" });
  await page.click("#begin");
  await shows(page, "#headline", /Your turn|The race is on/);
  const mines = cellsOf(layout, "*");
  if (mode === "duel") {
    await clickCell(page, 5, 5);
    await rival.next("diff");
    await rival.play("reveal", ...mines[0]);
  }
  await shoot(page, width, mode);
  for (const [row, col] of mode === "duel" ? mines : cellsOf(layout, ".")) rival.send({ type: "reveal", row, col });
  if (mode === "race") await page.mouse.click(...(await spot(page, ...mines[0])));
  await shows(page, "#headline", "Grace won");
  await shoot(page, width, `${mode}-over`);
}

async function stats(width, device) {
  const page = await world.home(device);
  await page.click("#to-stats");
  await shows(page, "#no-games", /./);
  await shoot(page, width, "stats-empty");
  const identity = await identityOf(page);
  for (let game = 0; game < 14; game++) await playBeginner(world, "Ada", identity, game % 4 === 1 ? "lost" : "won");
  await page.reload();
  await shows(page, "#chart", /./);
  await shoot(page, width, "stats");
  await page.click("#other-device");
  await page.click("#get-code");
  await shows(page, "#code-note", /works/);
  await page.fill("#claim-field", "ABCD");
  await page.click("#claim");
  await shows(page, "#claim-question", /./);
  await shoot(page, width, "identity");
  await page.click("#close");
  await page.click("#best-times a");
  await page.click("#challenge-friend");
  await shoot(page, width, "challenge-link");
  await page.goto(await page.inputValue("#challenge-link"));
  await shows(page, "#accept", "Play");
  await shoot(page, width, "challenge");
  const click = clickerFor(page);
  await page.click("#accept");
  await shows(page, "#advice", /row/);
  await shoot(page, width, "challenge-room");
  if (width === "740") return;
  await solve(world, (await textOf(page, "#advice")).match(/\d+/g).map(Number), click);
  await shoot(page, width, "challenge-result");
}

async function daily(width, device) {
  let game;
  for (const name of NAMES.slice(1, 4)) game = await playDaily(world, name);
  const page = await world.home(device);
  const click = clickerFor(page);
  await page.click("#to-daily");
  await shows(page, "#leaders", /Grace/);
  await shoot(page, width, "daily");
  await page.click("#play-daily");
  await shows(page, "#daily-rules", /./);
  await shoot(page, width, "daily-room");
  if (width === "740") return;
  await solve(world, game.first, click);
  await shows(page, "#streak", /./);
  await shoot(page, width, "daily-result");
  await page.click("#to-daily");
  await shows(page, "#leaders", /You/);
  await shoot(page, width, "daily-played");
}

/** Each racer gets a different way through the board, and some hit a mine. */
function raceOn(layout, racers) {
  const safe = cellsOf(layout, ".").sort(([a, b], [c, d]) => Math.hypot(a - 8, b - 8) - Math.hypot(c - 8, d - 8));
  for (const [index, racer] of racers.entries()) {
    revealAll(racer, safe.slice(0, index === 2 ? undefined : 30 + ((index * 37) % 170)));
    if (index % 7 === 4) revealAll(racer, cellsOf(layout, "*").slice(0, 1));
  }
}

const finishRace = (layout, racers) =>
  racers.map((racer, index) => revealAll(racer, cellsOf(layout, index % 3 ? "." : "*")));

async function teams(width, device) {
  const layout = sampleLayout();
  const page = await hostOnPage(await world.home(device), "race", layout.join("\n"), "board.txt", { teams: 3 });
  const racers = await joinAll(world, page, NAMES.slice(1, 9));
  await shoot(page, width, "teams-waiting");
  await page.click("#new-game");
  await page.click("#change-rules summary");
  await page.locator("#rounds-field").scrollIntoViewIfNeeded();
  await shoot(page, width, "change-rules");
  await page.click("#cancel");
  await page.click("#begin");
  await shows(page, "#headline", "The race is on");
  raceOn(layout, racers.slice(0, 2));
  await shoot(page, width, "teams");
  finishRace(layout, racers);
  await shows(page, "#whole-race", /./);
  await shoot(page, width, "teams-over");
  await page.click(".brand");
  await page.click("#group-options summary");
  await page.check("#organise");
  await shoot(page, width, "home-group");
}

async function wall(width, device, players = 30) {
  const layout = sampleLayout();
  const page = await hostOnPage(await world.home(device), "race", layout.join("\n"), "board.txt", {
    rounds: 2,
    wall: true,
  });
  const names = Array.from(
    { length: players - 1 },
    (_, index) => NAMES[index] ?? `${NAMES[index % NAMES.length]} ${index}`,
  );
  const racers = await joinAll(world, page, names);
  const player = await world.visit(racers[0].room, device);
  const shootBoth = async (name) => {
    await shoot(page, width, `wall-${players}-${name}`);
    await shoot(player, width, `tournament-${players}-${name}`);
  };
  await shootBoth("waiting");
  for (const [button, name] of [
    ["#begin", "between"],
    ["#next-round", "final"],
  ]) {
    await page.click(button);
    await shows(player, "#headline", "The race is on");
    raceOn(layout, racers);
    await shows(page, "#boards", players > 5 ? /✓.*✕/ : /[1-9]\d%/);
    if (name === "final" && (await page.isVisible("#full-screen"))) await page.click("#full-screen");
    await shootBoth(`before-${name}`);
    if (name === "between") {
      await page.click("#hide-cells");
      await shoot(page, width, `wall-${players}-hidden`);
      await page.click("#hide-cells");
    }
    finishRace(layout, racers);
    const [row, col] = cellsOf(layout, "*")[0];
    const toMine = ["Shift+ArrowUp", "Home", ...Array(row - 1).fill("ArrowDown"), ...Array(col - 1).fill("ArrowRight")];
    for (const key of [...toMine, "Enter"]) await player.press("#board", key);
    await shows(page, "#status", name === "final" ? /tournament/ : /Next round/);
    await shootBoth(name);
  }
  await player.click("#open-table");
  await shoot(player, width, `table-${players}-dialog`);
  await player.goto(await player.inputValue("#table-link"));
  await shows(player, "#full-table", /./);
  await shoot(player, width, `table-${players}`);
  await player.goto(await player.getAttribute(".round-link", "href"));
  await shows(player, "#boards", /./);
  await player.keyboard.press("End");
  for (let back = 0; back < players; back++) await player.keyboard.press("PageDown");
  await shoot(player, width, `race-${players}-playback`);
}

async function duels(width, device) {
  const layout = sampleLayout(9, 9);
  const page = await hostOnPage(await world.home(device), "duel", layout.join("\n"), "board.txt", {
    rounds: 3,
    wall: true,
  });
  const duellists = await joinAll(world, page, NAMES.slice(0, 8));
  const player = await world.visit(duellists[0].room, device);
  await page.click("#begin");
  for (const [index, duellist] of duellists.entries()) {
    await untilRunning(duellist);
    revealAll(duellist, [...cellsOf(layout, "*").slice(0, index < 2 ? undefined : 2), [5, 5]]);
  }
  await shows(page, "#boards", /✓/);
  await shoot(page, width, "wall-duels");
  await shoot(player, width, "tournament-duels");
  await shootDialog(player, width, "#open-table", "table-duels");
}

const SCENES = {
  coop,
  race: (width, device) => contest(width, device, "race"),
  duel: (width, device) => contest(width, device, "duel"),
  stats,
  daily,
  teams,
  wall,
  pair: (width, device) => wall(width, device, 2),
  crowd: (width, device) => wall(width, device, 200),
  duels,
};

/** The entries that the arguments name, or all of them if they name none. */
function chosen(all) {
  const named = Object.entries(all).filter(([name]) => process.argv.includes(name));
  return named.length > 0 ? named : Object.entries(all);
}

try {
  for (const [width, device] of chosen(DEVICES)) {
    for (const [, scene] of chosen(SCENES)) {
      await scene(width, device);
      await world.closePages();
    }
  }
} finally {
  await world.close();
}
