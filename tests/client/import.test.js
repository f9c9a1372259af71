import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFails, startSession } from "./support.js";

const pocket = (width) =>
  `<svg xmlns="http://www.w3.org/2000/svg"><rect id="pocket" width="${width}" height="100"/></svg>`;

test("a pattern is imported, and replaced by a wider one", async (t) => {
  const { selvage, session } = await startSession(t);
  const phases = [];
  const onProgress = ({ phase }) => phases.push(phase);
  const first = await session.import(pocket(100), { unit: "mm", onProgress });
  assert.deepEqual([first.format, first.session.unit, phases], ["svg", "cm", ["sending"]]);
  assert.deepEqual(first.pieces[0].panels, ["pocket"]);

  const options = { unit: "mm", replace: true, keep: true, ifRevision: first.session.revision };
  const second = await session.import(new Blob([pocket(200)]), options);
  assert.deepEqual(Object.keys(second.session.panels), ["main", "pocket"]);
  const mesh = await selvage.meshes.get(second.session.panels.pocket.mesh);
  assert.deepEqual([Math.round(mesh.area), mesh.kept, mesh.marks.corners.length], [200, true, 4]);
  await assertFails(() => session.import(pocket(300), options), { code: "revision_mismatch" });
});

test("a pattern needs a unit, and cannot be uploaded as a mesh", async (t) => {
  const { selvage, session } = await startSession(t);
  await assertFails(() => session.import(pocket(100)), { code: "invalid_field" });
  await assertFails(() => selvage.meshes.upload(pocket(100)), { code: "unknown_format" });
});

test("the seam between two pieces that touch is found, and then applied", async (t) => {
  const { selvage } = await startSession(t);
  const session = await selvage.createSession({});
  const vertices = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 2 0 0\nv 2 1 0\n";
  const imported = await session.import(`${vertices}g left\nf 1 2 3 4\ng right\nf 2 5 6 3\n`);
  const panelsOf = ({ a, b }) => [...a, ...b].map((list) => list.panel);
  assert.deepEqual((await session.findSeams()).seams.map(panelsOf), [["left", "right"]]);

  const options = { ifRevision: imported.session.revision };
  const applied = await session.findSeams({ apply: true }, options);
  assert.equal(applied.seams[0].name, "seam 1");
  assert.deepEqual((await session.findSeams()).seams, []);
  await assertFails(() => session.findSeams({ apply: true }, options), {
    code: "revision_mismatch",
  });
});
