// Takes a picture of every screen of the page at four sizes, light and dark, into target/screenshots.

import { clickCell, hostOnPage, nextFrame, PHONE, shows, spot, startWorld, textOf } from "./harness.js";

const DEVICES = {
  360: PHONE,
  740: { ...PHONE, viewport: { width: 740, height: 360 } },
  768: { viewport: { width: 768, height: 1024 }, hasTouch: true },
  1440: { viewport: { width: 1440, height: 900 } },
};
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

const cellsOf = (layout, wanted) =>
  layout.flatMap((line, row) => [...line].flatMap((cell, col) => (cell === wanted ? [[row + 1, col + 1]] : [])));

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
  const layout = width === "1440" ? sampleLayout(16, 30) : sampleLayout();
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

for (const [width, device] of Object.entries(DEVICES)) {
  await coop(width, device);
  for (const mode of ["race", "duel"]) await contest(width, device, mode);
}
await world.close();
