// The main flows in Firefox. Puppeteer drives it, since Playwright needs a patched build of its own.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { boxOf, clickCell, eventually, HOST, pathTo, shows, spot, startWorld, textOf } from "./harness.js";

const world = await startWorld(() =>
  puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? pathTo("firefox-esr"),
    defaultViewport: { width: 1280, height: 800 },
    extraPrefsFirefox: { "network.dns.localDomains": HOST, "network.proxy.type": 0 },
    timeout: 120_000,
  }),
);
const faults = [];
after(async () => {
  await world.close();
  assert.deepEqual(faults, []);
});

const LAYOUT = ["*....*", "......", "*....*"];

async function open(path) {
  const page = await world.browser.newPage();
  // Firefox reports an attempt to reconnect during an outage as an error of the page.
  page.on("pageerror", (error) => /establish a connection/.test(error.message) || faults.push(error));
  await page.goto(world.url + path);
  await shows(page, ".brand", "Cosweep");
  return page;
}

async function click(page, selector) {
  await page.waitForSelector(selector);
  await page.click(selector);
}

test("Play starts a game, which a reload and Back both return to", async () => {
  const page = await open("/");
  await click(page, "#play");
  await shows(page, "#mines", "10");
  await clickCell(page, 1, 1, { button: "right" });
  await shows(page, "#mines", "9");
  await page.reload();
  await shows(page, "#mines", "9");
  await click(page, "#new-game");
  await click(page, '[value="expert"]');
  await click(page, "#confirm");
  await shows(page, "#mines", "99");
  await click(page, ".brand");
  await shows(page, "#play", /Play/);
  await page.evaluate(() => history.back());
  await shows(page, "#own-role", "you, host");
});

test("the mouse, a finger, the keys and the chat work, and the lost game plays back", async () => {
  const host = await world.host(LAYOUT);
  const page = await open(`/r/${host.room}`);
  const nextCells = async () => (await host.next("diff")).cells;
  await clickCell(page, 1, 2);
  assert.deepEqual(await nextCells(), [[1, 2, "1"]]);
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("f");
  assert.deepEqual(await nextCells(), [[1, 1, "F"]]);
  await page.keyboard.press("ArrowRight");
  await page.keyboard.type("good luck\n");
  assert.equal((await host.next("chat")).text, "good luck");
  // Any sooner, and the tap would complete a double click.
  await sleep(600);
  await page.touchscreen.tap(...(await spot(page, 1, 2)));
  assert.deepEqual((await nextCells())[0], [1, 3, "001"]);
  await clickCell(page, 3, 6);
  await shows(page, "#verdict", "Game lost");
  assert.ok((await boxOf(page, ".scroller")).height > 40);

  await page.goto(await page.$eval("#recording", (link) => link.href));
  await shows(page, "#move", /Move 4 of 4/);
  await click(page, "#step-back");
  await page.keyboard.press("ArrowLeft");
  await shows(page, "#move", /Move 2 of 4/);
});

test("a duel goes on after the server has been down", async () => {
  const host = await world.host(["..*.*.*."], { mode: "duel" });
  const page = await open(`/r/${host.room}`);
  host.send({ type: "begin" });
  await host.next("game");
  await host.play("reveal", 1, 4);
  await eventually(() => page.title(), "Your turn · Cosweep");
  await world.crash(async () => {
    await shows(page, "#connection", "Reconnecting…");
    await clickCell(page, 1, 3);
  });
  await shows(page, "#detail", /^You 1/);
  await clickCell(page, 1, 5);
  await shows(page, "#verdict", "You won");
  assert.equal(await textOf(page, "#connection"), "Connected");
});
