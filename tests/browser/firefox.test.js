// One short run in Firefox: $FIREFOX, or else Debian's. Playwright drives only its own build of
// Firefox, so this uses Puppeteer, over WebDriver BiDi.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, statSync, watch } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { atEnd } from "./support/cleanup.js";
import { startDaemon } from "./support/daemon.js";
import { assertWornShirt } from "./support/garments.js";

const PATIENCE_MS = 120_000;

// Firefox has no software WebGL of its own, and Mesa's needs a display.
async function startDisplay(t) {
  const flags = ["-displayfd", "1", "-screen", "0", "1100x700x24", "-nolisten", "tcp"];
  const server = spawn("Xvfb", flags, { stdio: ["ignore", "pipe", "ignore"] });
  await once(server, "spawn");
  atEnd(t, () => server.kill());
  return `:${String(await once(server.stdout, "data")).trim()}`;
}

async function openFirefox(t, downloads) {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
    headless: false,
    timeout: PATIENCE_MS,
    defaultViewport: { width: 1000, height: 560 },
    env: { ...process.env, DISPLAY: await startDisplay(t), HOME: downloads },
    extraPrefsFirefox: {
      "webgl.force-enabled": true,
      "ui.prefersReducedMotion": 1,
      "browser.download.folderList": 2,
      "browser.download.dir": downloads,
    },
  });
  atEnd(t, () => browser.close());
  const [page] = await browser.pages();
  page.setDefaultTimeout(PATIENCE_MS);
  return page;
}

// Firefox makes an empty file first, and then renames the whole download to it.
function arrivalOf(t, folder, name) {
  const path = join(folder, name);
  return new Promise((resolve) => {
    const watcher = watch(folder, () => {
      if (statSync(path, { throwIfNoEntry: false })?.size > 0) resolve(readFileSync(path));
    });
    atEnd(t, () => watcher.close());
  });
}

test("Firefox sews a seam, drapes and downloads", { timeout: 3 * PATIENCE_MS }, async (t) => {
  const daemon = await startDaemon(t);
  const downloads = mkdtempSync(join(tmpdir(), "selvage-firefox-"));
  atEnd(t, () => rmSync(downloads, { recursive: true, force: true }));
  const page = await openFirefox(t, downloads);
  const problems = [];
  page.on("pageerror", (error) => problems.push(String(error)));
  const idle = () => page.waitForSelector('body[data-busy="false"]:not(.waiting)');
  const hint = () => page.$eval("#hint", (node) => node.textContent);
  async function click(selector) {
    const { x, y, width, height } = await (await page.$(selector)).boundingBox();
    await page.mouse.click(x + width / 2, y + height / 2);
    await idle();
  }
  const press = (name) => click(`button[data-key="${name}"]`);

  await page.goto(daemon.url);
  await idle();
  assert.match(await hint(), /T-shirt/);
  await click(".marker.target");
  await click(".marker.target");
  assert.match(await hint(), /^1 seam made/);
  for (const name of ["Wear", "Draft", "Finish it for me"]) await press(name);
  assert.match(await hint(), /^Draped, with 4 openings/);
  const file = arrivalOf(t, downloads, "Sample T-shirt.glb");
  await press("Download GLB");
  assertWornShirt(await file);
  assert.deepEqual(problems, []);
});
