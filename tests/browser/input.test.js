// Mouse, touch and keyboard on the board.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { colourAt, eventually, PHONE, shows, spot, startWorld } from "./harness.js";

const world = await startWorld();
after(() => world.close());

const LAYOUT = ["*....*", "......", "*....*"];
const HUGE = { type: "create", name: "host", board: { rows: 1000, cols: 1000, mines: 200_000 } };
const nextCells = async (host) => (await host.next("diff")).cells;

async function touchScreen(page) {
  const session = await page.context().newCDPSession(page);
  return (type, ...spots) =>
    session.send("Input.dispatchTouchEvent", {
      type: `touch${type}`,
      touchPoints: spots.map(([x, y], id) => ({ x, y, id })),
    });
}

test("left reveals, right and Shift-click cycle the marks, and a press shows", async () => {
  const host = await world.host(LAYOUT);
  const page = await world.visit(host.room);
  const target = await spot(page, 1, 2);
  await page.mouse.move(...target);
  await page.mouse.down();
  await eventually(() => colourAt(page, target), "#8797b2");
  await page.mouse.up();
  assert.deepEqual(await nextCells(host), [[1, 2, "1"]]);

  await page.mouse.click(...(await spot(page, 1, 1)), { button: "right", clickCount: 3 });
  await page.keyboard.down("Shift");
  await page.mouse.click(...(await spot(page, 1, 1)));
  for (const mark of "F?#F") assert.deepEqual(await nextCells(host), [[1, 1, mark]]);
  await shows(page, "#mines", "3");
});

test("left, middle, both buttons and a double click each chord", async () => {
  const host = await world.host(LAYOUT);
  const page = await world.visit(host.room);
  const [{ mouse }, number] = [page, await spot(page, 1, 2)];
  const both = async () => {
    await mouse.down();
    await mouse.down({ button: "right" });
    await mouse.up();
    await mouse.up({ button: "right" });
  };
  for (const chord of [
    () => mouse.click(...number),
    () => mouse.click(...number, { button: "middle" }),
    both,
    () => mouse.dblclick(...number),
  ]) {
    await host.play("reveal", 1, 2);
    await host.play("mark", 1, 1, "flag");
    await shows(page, "#mines", "3");
    await chord();
    const { by, at, cells } = await host.next("diff");
    assert.deepEqual([by, at, cells[0]], [2, [1, 2], [1, 3, "001"]]);
    host.send({ type: "restart" });
    await shows(page, "#mines", "4");
  }
});

test("a chord without its flags flashes the neighbours", async () => {
  const host = await world.host(LAYOUT);
  await host.play("reveal", 1, 2);
  const page = await world.visit(host.room);
  const neighbour = await spot(page, 2, 3);
  await eventually(async () => {
    await page.mouse.click(...(await spot(page, 1, 2)));
    await page.waitForTimeout(60);
    return colourAt(page, neighbour);
  }, "#ffd75e");
  await eventually(() => colourAt(page, neighbour), "#b7c3d6");
});

test("the keyboard plays, and the focused cell is announced", async () => {
  const host = await world.host(LAYOUT);
  const page = await world.visit(host.room);
  for (const [keys, announcement] of [
    ["ArrowUp h", "closed, row 1, column 2"],
    ["Space", "1, row 1, column 2"],
    ["a f", /^flag of .+, row 1, column 1$/],
    ["d c", "1, row 1, column 2"],
    ["l", "empty, row 1, column 3"],
    ["Shift+ArrowDown End", "closed, row 3, column 6"],
    [",", "closed, row 3, column 1"],
    ["Enter", "mine that was hit, row 3, column 1"],
  ]) {
    for (const key of keys.split(" ")) await page.keyboard.press(key);
    await shows(page, "#announcer", announcement);
  }
  await page.keyboard.press("n");
  assert.equal((await host.next("game")).by, 2);
});

test("on a phone a tap reveals, a long press marks, and the toggle swaps them", async () => {
  const host = await world.host(LAYOUT);
  const page = await world.visit(host.room, PHONE);
  const touch = await touchScreen(page);
  const hold = async (row, col) => {
    await touch("Start", await spot(page, row, col));
    const cells = await nextCells(host);
    await touch("End");
    return cells;
  };
  await page.touchscreen.tap(...(await spot(page, 1, 2)));
  assert.deepEqual(await nextCells(host), [[1, 2, "1"]]);
  assert.deepEqual(await hold(1, 1), [[1, 1, "F"]]);
  await page.tap("#flag-mode");
  await page.touchscreen.tap(...(await spot(page, 3, 1)));
  assert.deepEqual(await nextCells(host), [[3, 1, "F"]]);
  assert.deepEqual(await hold(3, 2), [[3, 2, "1"]]);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("fingers pan and pinch a huge board without opening anything", async () => {
  const host = await world.member(HUGE);
  const page = await world.visit(host.room, PHONE);
  const touch = await touchScreen(page);
  const columnAt = async (x) => {
    await page.touchscreen.tap(x, 200);
    return (await host.next("diff")).at[1];
  };
  await page.tap("#flag-mode");
  const [left, right] = [await columnAt(52), await columnAt(308)];
  assert.equal(right - left, 8);

  await touch("Start", [308, 200]);
  await touch("Move", [200, 200]);
  await touch("Move", [52, 200]);
  await touch("End");
  assert.equal(await columnAt(52), right);

  await touch("Start", [80, 200], [280, 200]);
  await touch("Move", [130, 200], [230, 200]);
  await touch("End");
  assert.ok([16, 17].includes(-(await columnAt(52)) + (await columnAt(308))));
});

test("the wheel, a drag and the map move around a huge board", async () => {
  const page = await world.visit((await world.member(HUGE)).room);
  await page.mouse.move(400, 400);
  await shows(page, "#position", /^Row 50\d/);
  const [row, col] = (await page.textContent("#position")).match(/\d+(?= of)/g).map(Number);
  await page.mouse.wheel(0, 200);
  await shows(page, "#position", `Row ${row + 10} of 1000, column ${col} of 1000`);
  await page.mouse.down();
  await page.mouse.move(200, 400);
  await page.mouse.up();
  await page.mouse.move(400, 400);
  await shows(page, "#position", `Row ${row + 10} of 1000, column ${col + 10} of 1000`);
  await page.click("#map", { position: { x: 2, y: 2 } });
  await page.mouse.move(400, 400);
  await shows(page, "#position", /^Row \d\d? of 1000, column \d\d? of/);
  assert.equal(await page.textContent("#clock"), "0:00");
});
