// Scripted players, for tests and pictures that need games on boards that the server deals.

import { eventually, nextFrame, spot, textOf } from "./harness.js";

/** The rows and columns at which a layout has this character. */
export const cellsOf = (layout, wanted) =>
  layout.flatMap((line, row) => [...line].flatMap((cell, col) => (cell === wanted ? [[row + 1, col + 1]] : [])));

/** The secret that a page's results belong to. */
export async function identityOf(page) {
  const read = () => page.evaluate(() => localStorage.getItem("identity"));
  await eventually(read, /\w/);
  return read();
}

/**
 * Plays a beginner board that needs no guess to its end, by asking `cosweep analyze` and not for hints.
 * `reveal` opens a cell and gives the diff. To lose, it opens the first certain mine.
 */
export async function solve(world, first, reveal, wanted = "won") {
  const grid = Array.from({ length: 9 }, () => Array(9).fill("#"));
  for (let next = first; ;) {
    const diff = await reveal(...next);
    if (diff.result) return diff;
    for (const [row, col, text] of diff.cells) grid[row - 1].splice(col - 1, text.length, ...text);
    const position = grid.map((row) => row.join("")).join("\n");
    const chances = JSON.parse(world.run(["analyze", "--mines", "10", "--json"], position)).probabilities.flat();
    const index = chances.indexOf(wanted === "lost" && chances.includes(1) ? 1 : 0);
    next = [Math.floor(index / 9) + 1, (index % 9) + 1];
  }
}

/** Plays a beginner board alone, in a room of its own. Gives the last diff. */
export async function playBeginner(world, name, identity, wanted = "won") {
  const board = { preset: "beginner", start: "no_guess" };
  const player = await world.member({ type: "create", name, identity, board });
  const last = await solve(world, [5, 5], (row, col) => player.play("reveal", row, col), wanted);
  player.send({ type: "leave" });
  return last;
}

/** Wins beginner boards until one is hard enough to be ranked. */
export async function winRanked(world, name, identity) {
  const { result } = await playBeginner(world, name, identity);
  return result.ranked ? result : winRanked(world, name, identity);
}

/** Plays today's beginner board. */
export async function playDaily(world, name, identity = crypto.randomUUID(), wanted = "won") {
  const player = await world.member({ type: "daily", name, preset: "beginner", identity });
  await solve(world, player.game.first, (row, col) => player.play("reveal", row, col), wanted);
  return player.game;
}

/** Gives a `reveal` for `solve` that clicks on a page. Call it before the page enters its room. */
export function clickerFor(page) {
  const diffs = [];
  page.on("websocket", (socket) =>
    socket.on("framereceived", ({ payload }) => {
      const event = JSON.parse(payload);
      if (event.type === "diff") diffs.push(event);
    }),
  );
  return async (row, col) => {
    await nextFrame(page);
    await page.mouse.click(...(await spot(page, row, col)));
    await eventually(() => diffs.length, 1);
    return diffs.pop();
  };
}

/** Has these players join the room that a page is in. */
export async function joinAll(world, page, names) {
  const room = await textOf(page, "#code");
  const members = [];
  for (const name of names) members.push(await world.member({ type: "join", room, name }));
  return members;
}

/** Skips a member's events until a race or a duel is running, and gives its standings. */
export async function untilRunning(member) {
  const standings = await member.next("standings");
  return standings.phase === "running" ? standings : untilRunning(member);
}

export function revealAll(member, cells) {
  for (const [row, col] of cells) member.send({ type: "reveal", row, col });
}
