// The mouse, fingers and pens on the board. A cell opens only from a gesture that can't mean anything else.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  boxOf,
  clickCell,
  colourAt,
  eventually,
  nextFrame,
  PHONE,
  shows,
  spot,
  startTestWorld,
  textOf,
} from "./harness.js";

const world = await startTestWorld();

const LAYOUT = ["*....*", "......", "*....*"];
const HUGE = { type: "create", name: "host", board: { rows: 1000, cols: 1000, mines: 200_000 } };
const [PRESSED, CLOSED, FLASH] = ["#8797b2", "#b7c3d6", "#ffd75e"];
const nextCells = async (host) => (await host.next("diff")).cells;

/** Sends input with times of its own, so that a slow machine makes no gesture longer. */
async function devices(page) {
  const session = await page.context().newCDPSession(page);
  let timestamp = Date.now() / 1000;
  const send = (method, event) => session.send(`Input.${method}`, { ...event, timestamp });
  return {
    wait(ms) {
      timestamp += ms / 1000;
      return page.waitForTimeout(ms);
    },
    touch: (type, ...spots) =>
      send("dispatchTouchEvent", { type: `touch${type}`, touchPoints: spots.map(([x, y], id) => ({ x, y, id })) }),
    async tap(spot) {
      await this.touch("Start", spot);
      await this.touch("End");
    },
    mouse: (type, [x, y], more) =>
      send("dispatchMouseEvent", { type: `mouse${type}`, x, y, button: "left", buttons: 1, clickCount: 1, ...more }),
  };
}

/** Requests arrive in order, so a chat line that comes before any diff shows that no move was made. */
async function assertNoMove(page, host) {
  await page.fill("#message", "done");
  await page.press("#message", "Enter");
  assert.equal((await host.next("diff", "chat")).type, "chat");
  await page.evaluate(() => scrollTo(0, 0));
}

async function onPhone(host) {
  const page = await world.visit(host.room, PHONE);
  return { page, input: await devices(page) };
}

test("left reveals, right and Shift-click cycle the marks, and a press shows", async () => {
  const host = await world.host(LAYOUT);
  const page = await world.visit(host.room);
  const target = await spot(page, 1, 2);
  await page.mouse.move(...target);
  await page.mouse.down();
  await eventually(() => colourAt(page, target), PRESSED);
  await page.mouse.up();
  assert.deepEqual(await nextCells(host), [[1, 2, "1"]]);

  await clickCell(page, 1, 1, { button: "right", clickCount: 3 });
  await page.keyboard.down("Shift");
  await clickCell(page, 1, 1);
  for (const mark of "F?#F") assert.deepEqual(await nextCells(host), [[1, 1, mark]]);
  await shows(page, "#mines", "3");
});

test("left, middle and both buttons each chord", async () => {
  const host = await world.host(LAYOUT);
  const page = await world.visit(host.room);
  const [{ mouse }, number] = [page, await spot(page, 1, 2)];
  const both = async () => {
    await mouse.down();
    await mouse.down({ button: "right" });
    await mouse.up();
    await mouse.up({ button: "right" });
  };
  for (const chord of [() => mouse.click(...number), () => mouse.click(...number, { button: "middle" }), both]) {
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
    await clickCell(page, 1, 2);
    await page.waitForTimeout(60);
    return colourAt(page, neighbour);
  }, FLASH);
  await eventually(() => colourAt(page, neighbour), CLOSED);
});

for (const device of ["mouse", "finger"]) {
  test(`a ${device}'s double click opens a closed cell, and doesn't chord it past a wrong flag`, async () => {
    const host = await world.host(LAYOUT);
    await host.play("mark", 2, 2, "flag");
    const { page, input } = await onPhone(host);
    const place = await spot(page, 1, 2);
    for (const clickCount of [1, 2]) {
      if (device === "finger") await input.tap(place);
      else for (const type of ["Pressed", "Released"]) await input.mouse(type, place, { clickCount });
      await shows(page, "#headline", "Game on");
      await input.wait(120);
    }
    await host.next("diff");
    await assertNoMove(page, host);
  });
}

test("a press opens nothing if it ends off the board, or on a board that has been replaced", async () => {
  const host = await world.host(LAYOUT);
  await host.play("mark", 1, 1, "flag");
  const page = await world.visit(host.room);
  await page.mouse.move(...(await spot(page, 2, 2)));
  await page.mouse.down();
  await page.mouse.move(5, 5);
  await page.mouse.up();

  await page.mouse.move(...(await spot(page, 2, 2)));
  await page.mouse.down();
  host.send({ type: "restart" });
  await shows(page, "#mines", "4");
  await page.mouse.up();
  await assertNoMove(page, host);
});

test("on a board that scrolls, a quick click may travel, while a slow or long one drags", async () => {
  const host = await world.member(HUGE);
  const page = await world.visit(host.room);
  const input = await devices(page);
  const slide = async (pixels, ms) => {
    await input.mouse("Pressed", [400, 400]);
    await input.wait(ms);
    await input.mouse("Moved", [400 + pixels, 400]);
    await input.mouse("Released", [400 + pixels, 400], { buttons: 0 });
  };
  await slide(16, 300);
  await slide(120, 30);
  await assertNoMove(page, host);
  await slide(16, 80);
  const { at } = await host.next("diff");
  await page.mouse.move(416, 400);
  await shows(page, "#position", `Row ${at[0]} of 1000, column ${at[1]} of 1000`);
});

test("on a phone a tap reveals, a long press marks, and the Flag button swaps them", async () => {
  const host = await world.host(LAYOUT);
  const { page, input } = await onPhone(host);
  const hold = async (row, col) => {
    await input.touch("Start", await spot(page, row, col));
    await input.wait(450);
    await input.touch("End");
    return nextCells(host);
  };
  await input.tap(await spot(page, 1, 2));
  assert.deepEqual(await nextCells(host), [[1, 2, "1"]]);
  assert.deepEqual(await hold(1, 1), [[1, 1, "F"]]);
  await page.tap("#flag-mode");
  await input.tap(await spot(page, 1, 6));
  assert.deepEqual(await nextCells(host), [[1, 6, "F"]]);
  assert.deepEqual(await hold(3, 2), [[3, 2, "1"]]);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

for (const flag of ["off", "on"]) {
  test(`with Flag ${flag}, slow pans and staggered pinches make no move`, async () => {
    const host = await world.host(LAYOUT);
    await host.play("reveal", 1, 2);
    await host.play("mark", 1, 1, "flag");
    const { page, input } = await onPhone(host);
    if (flag === "on") await page.tap("#flag-mode");
    const offBoard = [180, 690];
    for (const [x, y] of [await spot(page, 3, 1), await spot(page, 1, 2)]) {
      await input.touch("Start", [x, y]);
      await input.wait(500);
      await input.touch("Move", [x + 30, y]);
      await input.touch("Move", [x, y]);
      await input.touch("End");

      for (const [second, lateMs] of [
        [[x + 100, y], 400],
        [offBoard, 0],
        [offBoard, 400],
      ]) {
        await input.touch("Start", [x, y]);
        await input.wait(lateMs);
        await input.touch("Start", [x, y], second);
        await input.touch("End");
      }
      await input.touch("Start", offBoard);
      await input.touch("Start", offBoard, [x, y]);
      await input.touch("End");
    }
    await assertNoMove(page, host);
  });
}

test("a pen's tip reveals, and its barrel button marks", async () => {
  const host = await world.host(LAYOUT);
  const page = await world.visit(host.room);
  const input = await devices(page);
  for (const [cell, button, buttons, expected] of [
    [[1, 1], "right", 2, "F"],
    [[1, 2], "left", 1, "1"],
  ]) {
    const place = await spot(page, ...cell);
    await input.mouse("Pressed", place, { pointerType: "pen", button, buttons });
    await input.mouse("Released", place, { pointerType: "pen", button, buttons: 0 });
    assert.deepEqual(await nextCells(host), [[...cell, expected]]);
  }
  await assertNoMove(page, host);
});

test("fingers pan and pinch a huge board", async () => {
  const host = await world.member(HUGE);
  const { page, input } = await onPhone(host);
  const columnAt = async (x) => {
    await input.tap([x, 300]);
    return (await host.next("diff")).at[1];
  };
  await page.tap("#flag-mode");
  const [left, right] = [await columnAt(52), await columnAt(308)];
  assert.equal(right - left, 8);

  await input.touch("Start", [308, 300]);
  await input.touch("Move", [200, 300]);
  await input.touch("Move", [52, 300]);
  await input.touch("End");
  assert.equal(await columnAt(52), right);

  await input.touch("Start", [80, 300], [280, 300]);
  await input.touch("Move", [130, 300], [230, 300]);
  await input.touch("End");
  assert.ok([16, 17].includes(-(await columnAt(52)) + (await columnAt(308))));
});

test("the wheel, a drag and the minimap move around a huge board", async () => {
  const host = await world.member(HUGE);
  const page = await world.visit(host.room);
  await page.mouse.move(400, 400);
  await nextFrame(page);
  const [row, col] = (await textOf(page, "#position")).match(/\d+(?= of)/g).map(Number);
  await page.mouse.wheel(0, 200);
  await shows(page, "#position", `Row ${row + 10} of 1000, column ${col} of 1000`);
  await page.mouse.down();
  await page.mouse.move(200, 400);
  await page.mouse.up();
  await page.mouse.move(400, 400);
  await shows(page, "#position", `Row ${row + 10} of 1000, column ${col + 10} of 1000`);

  const map = await boxOf(page, "#map");
  await page.mouse.dblclick(map.right - 2, map.bottom - 2, { delay: 50 });
  await page.mouse.move(400, 400);
  await shows(page, "#position", /^Row 9\d\d of 1000, column 9\d\d of/);
  assert.deepEqual(await boxOf(page, "#map"), map);
  await assertNoMove(page, host);
});
