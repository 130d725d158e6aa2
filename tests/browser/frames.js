// Times the page's frames while the pointer moves and, on a large board, the view pans.

import { startWorld } from "./harness.js";

const FRAMES = 300;
const world = await startWorld();

/** Runs in the page. Reading a pixel back makes the canvas finish, so drawing is counted too. */
async function measure(frames) {
  const canvas = document.querySelector("#board");
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const [work, intervals] = [[], []];
  const nextFrame = () => new Promise(requestAnimationFrame);
  for (let frame = 0, last = await nextFrame(); frame < frames; frame++) {
    let start;
    requestAnimationFrame(() => {
      start = performance.now();
    });
    const place = { clientX: left + width / 2 + 40 * (frame % 2), clientY: top + height / 2, bubbles: true };
    canvas.dispatchEvent(new WheelEvent("wheel", { ...place, deltaX: 7, deltaY: 7 }));
    canvas.dispatchEvent(new MouseEvent("mousemove", place));
    const now = await nextFrame();
    canvas.getContext("2d").getImageData(0, 0, 1, 1);
    work.push(performance.now() - start);
    intervals.push(now - last);
    last = now;
  }
  const spread = (times) =>
    [0.5, 0.99].map((rank) => times.sort((a, b) => a - b)[Math.floor(frames * rank)].toFixed(1));
  return `work ${spread(work).join(" / ")} ms, interval ${spread(intervals).join(" / ")} ms (median / p99)`;
}

for (const [rows, cols, mines, zoomOuts] of [
  [16, 30, 99, 0],
  [1000, 1000, 80_000, 0],
  [1000, 1000, 80_000, 4],
]) {
  const host = await world.member({ type: "create", name: "host", board: { rows, cols, mines } });
  await host.play("reveal", rows / 2, cols / 2);
  const page = await world.visit(host.room);
  for (let step = 0; step < zoomOuts; step++) await page.click("#zoom-out");
  console.log(`${rows}x${cols}${zoomOuts ? ", zoomed out" : ""}: ${await page.evaluate(measure, FRAMES)}`);
  await page.close();
}
await world.close();
