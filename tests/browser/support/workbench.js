// Drives the workbench as a user does, and reads what the server then holds.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { openPage } from "./browser.js";
import { startDaemon } from "./daemon.js";

export function example(name) {
  return readFileSync(new URL(`../../../api/examples/${name}`, import.meta.url));
}

export function assertNear(actual, expected, tolerance) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not near ${expected}`);
}

export function transformed([x, y, z], m) {
  return [0, 1, 2].map((row) => m[row] * x + m[row + 4] * y + m[row + 8] * z + m[row + 12]);
}

// These two run in the page. three.js announces its scenes to developer tools, and so to the tests.
export function watchScene() {
  window.__THREE_DEVTOOLS__ = new EventTarget();
  window.__THREE_DEVTOOLS__.addEventListener("observe", ({ detail }) => {
    if (detail.isScene) window.scene ??= detail;
  });
}

export function pixelInPage(point) {
  const camera = window.scene.children.find(({ isCamera }) => isCamera);
  const { x, y } = camera.position.clone().fromArray(point).project(camera);
  const { left, top, width, height } = document.getElementById("canvas").getBoundingClientRect();
  return [left + ((1 + x) * width) / 2, top + ((1 - y) * height) / 2];
}

export class Workbench {
  constructor(daemon, { page, context, problems }) {
    Object.assign(this, { daemon, page, context, problems });
  }

  // Waits until the page has done all that it was asked, or asks something itself.
  async idle() {
    await this.page.waitForFunction(
      () => document.querySelector('body[data-busy="false"]:not(.waiting), dialog[open]'),
      undefined,
      { polling: 20 },
    );
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  async press(name) {
    await this.button(name).click();
    await this.idle();
  }

  async type(...keys) {
    for (const key of keys) {
      await this.page.keyboard.press(key);
      await this.idle();
    }
  }

  async chooseFromMenu(name) {
    await this.button("Garment").click();
    await this.page.locator("#menu").getByRole("button", { name }).click();
    await this.idle();
  }

  // Opens the sidebar's row of a piece or a seam.
  async openRow(title) {
    const row = this.page.locator(".card > button", {
      has: this.page.getByText(title, { exact: true }),
    });
    if ((await row.getAttribute("aria-expanded")) === "false") await row.click();
  }

  hint() {
    return this.page.locator("#hint").textContent();
  }

  notices() {
    return this.page.locator("#notices").textContent();
  }

  async session(query = "?expand=all&view=table") {
    const id = await this.page.evaluate(() => JSON.parse(sessionStorage["selvage:/:open"]));
    return this.daemon.api("GET", `/v1/sessions/${id}${query}`);
  }

  async meshOf(piece) {
    return this.daemon.api("GET", `/v1/meshes/${(await this.session()).panels[piece].mesh}`);
  }

  pixel(point) {
    return this.page.evaluate(pixelInPage, point);
  }

  // The pixel of a point of a piece on the table, in its mesh's own x and y.
  async on(piece, x, y) {
    const { table, transform } = (await this.session("")).panels[piece];
    return this.pixel(transformed([x, y, 0], table ?? transform));
  }

  // The pixel at a share of a side's edges. Sides are numbered by the pattern's corner they start at.
  async onSide(piece, side, share = 0.5) {
    const { id, marks } = await this.meshOf(piece);
    const [{ edges, points }] = (await this.daemon.api("GET", `/v1/meshes/${id}/boundary`)).loops;
    const [first, last] = [side, (side + 1) % marks.corners.length].map((corner) =>
      edges.findIndex(({ v1 }) => v1 === marks.corners[corner]),
    );
    const place = first + share * ((last - first + edges.length) % edges.length);
    const [from, to] = [0, 1].map((step) => points[(Math.floor(place) % edges.length) + step]);
    const [x, y] = [0, 1].map((axis) => from[axis] + (place % 1) * (to[axis] - from[axis]));
    return this.on(piece, x, y);
  }

  async centreOf(selector, hasText) {
    const { x, y, width, height } = await this.page.locator(selector, { hasText }).boundingBox();
    return [x + width / 2, y + height / 2];
  }

  async click(pixel) {
    await this.page.mouse.click(...(await pixel));
    await this.idle();
  }

  clickRing() {
    return this.click(this.centreOf(".marker.target"));
  }

  // Each side is [piece, corner].
  async clickSides(...sides) {
    for (const side of sides) await this.click(this.onSide(...side));
  }

  async drag(from, ...stops) {
    const { mouse } = this.page;
    await mouse.move(...(await from));
    await mouse.down();
    for (const stop of stops) await mouse.move(...(await stop), { steps: 3 });
    await mouse.up();
    await this.idle();
  }

  // `files` maps names to their text. `answers` are the buttons to press in the dialogs that follow.
  async drop(files, ...answers) {
    const entries = Object.entries(files).map(([name, text]) => [name, String(text)]);
    const dataTransfer = await this.page.evaluateHandle((all) => {
      const transfer = new DataTransfer();
      for (const [name, text] of all) transfer.items.add(new File([text], name));
      return transfer;
    }, entries);
    await this.page.dispatchEvent("#canvas", "drop", { dataTransfer });
    await this.idle();
    for (const answer of answers) await this.answer(answer);
  }

  async answer(name) {
    await this.page.getByRole("dialog").getByRole("button", { name }).click();
    await this.idle();
  }

  async reload() {
    await this.page.reload();
    await this.idle();
  }

  // Gives the bytes of the file that `action` downloads.
  async download(action) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    const chunks = await (await download.createReadStream()).toArray();
    await this.idle();
    return Buffer.concat(chunks);
  }
}

// Software WebGL pays for each pixel, so the window is small, and the cloth is not shown settling.
export async function openWorkbench(t, { key, flags, daemon, ...options } = {}) {
  const server = daemon ?? (await startDaemon(t, { key, flags }));
  const settings = {
    viewport: { width: 1100, height: 600 },
    script: watchScene,
    reducedMotion: "reduce",
    ...options,
  };
  const bench = new Workbench(server, await openPage(t, server.url, settings));
  await bench.idle();
  return bench;
}
