// The workbench with users' files, and its words when something is wrong.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { atEnd } from "./support/cleanup.js";
import { square } from "./support/garments.js";
import { assertNear, openWorkbench, transformed } from "./support/workbench.js";

const API_WORDS = /\/v1|--\w|\w_\w|POST|=/;
// A sheet that is joined along its lower half, and cracked along the upper.
const CRACKED = `v 0 0 0\nv 10 0 0\nv 20 0 0\nv 0 10 0\nv 10 10 0\nv 20 10 0
v 0 20 0\nv 10 20 0\nv 10.000001 20 0\nv 20 20 0
f 1 2 5 4\nf 2 3 6 5\nf 4 5 8 7\nf 5 6 10 9\n`;

async function widthOf(bench, piece) {
  const { table } = (await bench.session()).panels[piece];
  const { min, max } = (await bench.meshOf(piece)).bounds;
  return transformed(max, table)[0] - transformed(min, table)[0];
}

test("a unit is asked for and never guessed, and a label hides no small piece", async (t) => {
  const bench = await openWorkbench(t);
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 900 900">
    <rect id="sheet" width="600" height="600"/></svg>`;
  const sample = await bench.session();
  await bench.drop({ "sheet.svg": svg }, "Cancel");
  assert.deepEqual(await bench.session(), sample);
  await bench.drop({ "sheet.svg": svg }, "Millimetres");
  await bench.drop({ "button.obj": square(2) }, "Centimetres 2 cm");
  await bench.drop({ "pair.obj": square(4) + square(4, 5, 0, 5) }, /^Inches/, /Add to the table/);
  assertNear(await widthOf(bench, "sheet"), 60, 1e-6);
  assertNear(await widthOf(bench, "button"), 2, 1e-6);
  assertNear(await widthOf(bench, "piece 2"), 10.16, 1e-6);

  const label = await bench.page.locator(".marker.name", { hasText: "button" }).boundingBox();
  assert.ok(label.y >= (await bench.on("button", 0, 0))[1], "the label is below the piece");

  const long = "a stud with a very long name";
  await bench.drop({ [`${long}.obj`]: square(2, -3, -20) }, "Centimetres 2 cm");
  const cut = await bench.page.locator(".marker.name", { hasText: long }).boundingBox();
  assert.ok(cut.width < 50, "a label is cut short before it hides the next piece");

  await bench.drop({ "whole.obj": square(4) + square(4, 5, 0, 5) });
  await bench.page.getByLabel("Keep each file whole").check();
  await bench.answer(/^Inches/);
  assertNear(await widthOf(bench, "whole"), 22.86, 1e-6);
  assert.deepEqual(
    bench.problems.filter((problem) => !problem.includes("422")),
    [],
  );
});

test("bad files are refused in plain words, which go at the next step", async (t) => {
  const bench = await openWorkbench(t, { flags: ["--max-upload-bytes", "1000000"] });
  const files = {
    "bad.obj": "v 0 0 0\nf 1 2 3\n",
    "letter.txt": "Dear tailor",
    "cut.dxf": "0\nSECTION\n2\nENTITIES\n0\nLINE\n",
    "huge.obj": square(1) + "# padding\n".repeat(110_000),
    "empty.svg": "",
    "crossed.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="90mm" height="90mm"
      viewBox="0 0 90 90"><path d="M0 0 L90 60 L90 0 L0 90 Z"/></svg>`,
    "good.obj": square(10),
  };
  await bench.drop(files, /^Centimetres/);
  const errors = await bench.page.locator(".notice.error").allTextContents();
  const named = errors.map((text) => text.match(/^\w+\.\w+/)[0]);
  assert.deepEqual(named.sort(), Object.keys(files).slice(0, -1).sort());
  for (const text of errors) assert.doesNotMatch(text, API_WORDS);
  assert.match(errors.join("\n"), /crosses itself\.$/m);
  assert.deepEqual(Object.keys((await bench.session()).panels), ["good"]);
  await bench.click(bench.on("good", 5, 0));
  assert.equal(await bench.notices(), "");

  const folder = mkdtempSync(join(tmpdir(), "selvage-folder-"));
  atEnd(t, () => rmSync(folder, { recursive: true }));
  const browser = await bench.context.newCDPSession(bench.page);
  const drop = { x: 300, y: 300, data: { items: [], files: [folder], dragOperationsMask: 1 } };
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await browser.send("Input.dispatchDragEvent", { type, ...drop });
  }
  await bench.page.getByText("is a folder").waitFor();
});

test("cracks are closed after a border is picked, and names stay text", async (t) => {
  const bench = await openWorkbench(t);
  const name = "<img src=x onerror=console.error(1)>";
  await bench.drop({ [`${name}.obj`]: CRACKED, "__proto__.obj": square(10, 30) }, /^Centimetres/);
  assert.deepEqual(Object.keys((await bench.session()).panels).sort(), [name, "__proto__"]);
  await bench.click(bench.on(name, 20, 5));
  await bench.click(bench.on("__proto__", 30, 5));
  for (const place of [".marker.name", ".card .title", "#hint"]) {
    assert.ok(await bench.page.locator(place, { hasText: name }).first().isVisible(), place);
  }
  assert.equal(await bench.page.locator("img").count(), 0);

  await bench.press("Close the cracks");
  assert.equal((await bench.meshOf(name)).topology.boundary_edges, 8);
  assert.equal((await bench.session()).seams["seam 1"].length_a, 20);
  assert.doesNotMatch(await bench.hint(), /cracks/);
  assert.deepEqual(bench.problems, []);
});

test("a lost session and a lack of WebGL are each explained", async (t) => {
  const bench = await openWorkbench(t);
  await bench.clickRing();
  const { id } = await bench.session();
  await bench.daemon.api("DELETE", `/v1/sessions/${id}`);
  await bench.clickRing();
  assert.match(await bench.notices(), /is not on this server/);
  await bench.reload();
  assert.match(await bench.notices(), /is not on this server/);
  assert.notEqual((await bench.session()).id, id);

  await bench.page.addInitScript(() => {
    HTMLCanvasElement.prototype.getContext = () => null;
  });
  await bench.reload();
  assert.match(await bench.notices(), /no WebGL/);
});
