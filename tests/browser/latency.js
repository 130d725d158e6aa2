// Times what a player waits for on a link with a round trip of 150 ms.

import { clickCell, eventually, HOST, shows, startWorld } from "./harness.js";

const RUNS = 9;
const world = await startWorld();
const relay = Object.assign(await world.relay(), { oneWayMs: 75 });

/** Runs in the page. It notes when the board first shows, and how long after a click each text does. */
function noteTimes() {
  window.times = {};
  let clickedAt = 0;
  addEventListener("mousedown", ({ timeStamp }) => {
    clickedAt = timeStamp;
    window.times = {};
  });
  new MutationObserver(() => {
    for (const element of document.querySelectorAll("#mines, #connection")) {
      const hasNoticed = "No answer…" in window.times;
      const text = element.textContent === "Connected" && hasNoticed ? "replaced" : element.textContent;
      window.times[text] ??= performance.now() - clickedAt;
    }
  }).observe(document, { subtree: true, childList: true, characterData: true });
}

async function timeOf(page, text) {
  await eventually(() => page.evaluate((text) => text in window.times, text), true);
  return page.evaluate((text) => window.times[text], text);
}

const samples = {};
const note = (name, ms) => {
  samples[name] = [...(samples[name] ?? []), ms];
};

for (let run = 0; run < RUNS; run++) {
  const context = await world.context();
  await context.addInitScript(noteTimes);
  const page = await context.newPage();
  for (const visit of ["a first visit's board", "a later visit's board"]) {
    const { room } = await world.member({ type: "create", name: "host", board: { preset: "expert" } });
    await page.goto("about:blank");
    relay.cut();
    await page.goto(`http://${HOST}:${relay.port}/r/${room}`);
    note(visit, await timeOf(page, "99"));
  }
  await shows(page, "#position", /Row/);
  relay.silence();
  await clickCell(page, 1, 1, { button: "right" });
  note("a flag", await timeOf(page, "98"));
  note("the warning of a silent link", await timeOf(page, "No answer…"));
  note("a new connection", await timeOf(page, "replaced"));
  await context.close();
}
for (const [name, times] of Object.entries(samples)) {
  times.sort((a, b) => a - b);
  console.log(`${name}: ${times[RUNS >> 1].toFixed(0)} / ${times.at(-1).toFixed(0)} ms (median / worst)`);
}
await world.close();
