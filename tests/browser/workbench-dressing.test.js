// From a pattern to a worn garment, with real mouse and touch events.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startDaemon } from "./support/daemon.js";
import { draftTeagan } from "./support/freesewing.js";
import { assertSleeveUpright, assertWornShirt, warningsOf } from "./support/garments.js";
import { startStallingProxy } from "./support/servers.js";
import { assertNear, openWorkbench } from "./support/workbench.js";

const WORN = /^Draped, with 4 openings/;

// Runs in the page: the bar has a value, and one mesh has taken the place of the pieces.
function isSettling() {
  let meshes = 0;
  window.scene.traverseVisible(({ type }) => {
    meshes += type === "Mesh" ? 1 : 0;
  });
  return document.querySelector("#progress[value]") && meshes === 2;
}

const downloadGlb = (bench) => bench.download(() => bench.press("Download GLB"));

test("the sample DXF is sewn, placed and draped by its rings, and then in another size", async (t) => {
  const bench = await openWorkbench(t);
  const { page } = bench;
  await bench.press("Wear");
  await bench.press("Draft");
  await bench.press("Sew");
  for (let click = 0; click < 18; click++) await bench.clickRing();
  assert.match(await bench.hint(), /has all its seams/);
  await bench.press("Place it");
  for (let click = 0; click < 4; click++) await bench.clickRing();
  await bench.press("Drape");
  assert.match(await bench.hint(), WORN);
  const medium = assertWornShirt(await downloadGlb(bench));

  await bench.press("Tightness");
  assert.ok(await page.locator("#legend").isVisible());
  const before = await bench.session();
  await bench.reload();
  await bench.press("Wear");
  await bench.press("Drape");
  await bench.press("L");
  const after = await bench.session();
  assert.deepEqual(Object.keys(after.seams), Object.keys(before.seams));
  assert.deepEqual(warningsOf(after), []);
  assert.equal(after.revision, before.revision + 1);
  const gap = after.panels.BACK.table[12] - after.panels.FRONT.table[12];
  assert.ok(gap > before.panels.BACK.table[12] - before.panels.FRONT.table[12] + 2, "they spread");
  for (const [name, { transform }] of Object.entries(before.panels)) {
    assert.deepEqual(after.panels[name].transform, transform, "the pieces stay on the body");
  }
  assert.ok(after.seams["1: left side"].length_a > before.seams["1: left side"].length_a);
  assert.match(await bench.hint(), WORN);
  assert.ok(assertWornShirt(await downloadGlb(bench)) > medium);

  await bench.press("Undo");
  assert.equal(await bench.button("M").getAttribute("aria-pressed"), "true");
  assert.ok(await bench.button("Download GLB").isHidden(), "the drape of size L is gone with it");
  assert.deepEqual(bench.problems, []);
});

test("FreeSewing's T-shirt is sewn, placed, given another size and draped", async (t) => {
  const bench = await openWorkbench(t);
  await bench.drop({ "teagan.svg": draftTeagan(36) });
  await bench.clickSides(["front", 0], ["back", 6], ["front", 6], ["back", 0]);
  await bench.clickSides(["front", 2], ["back", 4], ["front", 4], ["back", 2]);
  for (const [sleeve, first, second] of [
    ["sleeve 2", ["front", 1], ["back", 5]],
    ["sleeve", ["back", 1], ["front", 5]],
  ]) {
    await bench.clickSides([sleeve, 1], [sleeve, 3], [sleeve, 2], first);
    await bench.press("Add a border to B");
    await bench.clickSides(second);
  }
  const sewn = await bench.session();
  assertSleeveUpright(sewn.seams["seam 6"], "sleeve 2");
  assertSleeveUpright(sewn.seams["seam 8"], "sleeve");

  await bench.drop({ "teagan.svg": draftTeagan(38) }, /Replace the pieces/);
  const larger = await bench.session();
  assert.deepEqual(Object.keys(larger.seams), Object.keys(sewn.seams));
  assert.ok(larger.seams["seam 6"].length_a > sewn.seams["seam 6"].length_a);

  await bench.press("Place on the body");
  assert.ok(await bench.button("Drape").isDisabled());
  await bench.click(bench.pixel([0, 116, 11]));
  await bench.click(bench.pixel([0, 116, 11]));
  assert.match(await bench.hint(), /^The seams of “back” cross the body/);
  await bench.press("Back");
  await bench.click(bench.pixel([0, 116, -11]));
  assert.match(await bench.hint(), /“sleeve”.*blue borders/);
  await bench.press("Front");
  await bench.click(bench.pixel([29, 127, 3]));
  await bench.press("Leave it");
  await bench.click(bench.pixel([29, 127, 3]));
  await bench.press("Wear");
  assert.match(await bench.hint(), /^The seams of “sleeve” cross the body/);
  await bench.press("Set it again");
  await bench.click(bench.pixel([-29, 127, 3]));
  const { transform } = (await bench.session("")).panels.sleeve;
  assertNear(transform[10], 0, 0.1);
  await bench.openRow("sleeve");
  await bench.press("Upside down");
  assert.match(await bench.hint(), /^“sleeve” is the wrong way round/);
  await bench.press("Undo");
  await bench.press("Wear");
  await bench.press("jersey");
  await bench.press("Draft");
  await bench.press("Drape");
  assert.match(await bench.hint(), WORN);
  assertWornShirt(await downloadGlb(bench));
  assert.deepEqual((await bench.session()).panels.front.table, larger.panels.front.table);
  assert.deepEqual(bench.problems, []);
});

test("a drape shows its progress and is cancelled, and a body of one's own is too large", async (t) => {
  const direct = await startDaemon(t);
  const { url, abandoned } = await startStallingProxy(t, direct.url);
  const daemon = { ...direct, url };
  const bench = await openWorkbench(t, { daemon, reducedMotion: "no-preference" });
  const { page } = bench;
  await bench.press("Wear");
  await bench.press("Draft");
  await bench.button("Finish it for me").click();
  await page.waitForFunction(isSettling, undefined, { polling: 20 });
  await bench.press("Cancel");
  assert.equal(await bench.notices(), "");
  await abandoned;
  assert.match(await bench.hint(), /^Drape the garment/);

  await page.emulateMedia({ reducedMotion: "reduce" });
  // The mannequin, much stouter, in metres.
  const { mesh } = (await bench.session()).body;
  const { vertices, triangles } = await bench.daemon.api("GET", `/v1/meshes/${mesh}/export`);
  const stout = vertices.map(([x, y, z]) => [x / 85, y / 100, z / 70]);
  const file = JSON.stringify({ vertices: stout, triangles });
  await bench.drop({ "me.json": file }, /^The body/, "Metres 172 cm");
  assertNear((await bench.session()).body.transform[0], 100, 1e-9);
  await bench.press("Wear");
  await bench.press("S");
  await bench.press("Drape");
  assert.match(await bench.hint(), /^Draped, but/);
  assert.ok(await page.getByText(/It is too tight\. Look at .*Try a larger size/).isVisible());
  assert.deepEqual(bench.problems, []);
});

test("a phone taps, drags and pinches, on targets of 44 pixels", async (t) => {
  const viewport = { width: 390, height: 844 };
  const bench = await openWorkbench(t, { viewport, hasTouch: true, isMobile: true });
  const { page } = bench;
  const screen = await bench.context.newCDPSession(page);
  async function swipe(...frames) {
    for (const [index, fingers] of [...frames, []].entries()) {
      const type = index === 0 ? "touchStart" : fingers.length > 0 ? "touchMove" : "touchEnd";
      const touchPoints = (await Promise.all(fingers)).map(([x, y], id) => ({ x, y, id }));
      await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    }
    await bench.idle();
  }

  const [[left], [right]] = [await bench.on("FRONT", -26, 0), await bench.on("FRONT", 26, 0)];
  assert.ok(right - left > viewport.width / 3, "the pieces wrap into rows");
  await swipe([bench.centreOf(".marker.target")]);
  await swipe(...[0, 0.5, 1].map((share) => [bench.onSide("BACK", 6, 0.05 + 0.9 * share)]));
  const { seams, revision } = await bench.session();
  const [seam] = Object.values(seams);
  assertNear(seam.length_b, seam.length_a, 1e-6);

  const width = async () =>
    (await bench.on("FRONT", 10, 0))[0] - (await bench.on("FRONT", 0, 0))[0];
  const before = await width();
  const [x, y] = await bench.onSide("FRONT", 7);
  await swipe(
    ...[0, 15, 30].map((spread) => [
      [x - spread, y],
      [x + 40 + spread, y],
    ]),
  );
  assert.equal((await bench.session()).revision, revision, "a pinch on a border picks nothing");
  assert.ok((await width()) > 1.5 * before);

  for (const step of ["Sew", "Place", "Wear"]) {
    await bench.press(step);
    const small = await page
      .locator("button:visible")
      .evaluateAll((nodes) =>
        nodes
          .filter((node) => Math.min(node.offsetWidth, node.offsetHeight) < 44)
          .map((node) => node.outerHTML),
      );
    assert.deepEqual(small, []);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
  }
  assert.deepEqual(bench.problems, []);
});
