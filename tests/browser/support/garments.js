// Small mesh files to drop, and checks of what the workbench makes.
import assert from "node:assert/strict";

export function square(size, x = 0, y = 0, first = 1) {
  const corners = [`${x} ${y}`, `${x + size} ${y}`, `${x + size} ${y + size}`, `${x} ${y + size}`];
  const face = [0, 1, 2, 3].map((corner) => first + corner).join(" ");
  return `${corners.map((corner) => `v ${corner} 0\n`).join("")}f ${face}\n`;
}

export function warningsOf({ seams }) {
  return Object.values(seams).flatMap(({ warnings }) => warnings.map(({ code }) => code));
}

// Checks a downloaded GLB file against the mannequin, which is 1.72 m tall, and gives its width.
export function assertWornShirt(file) {
  assert.equal(file.toString("latin1", 0, 4), "glTF");
  const { meshes, accessors } = JSON.parse(file.toString("utf8", 20, 20 + file.readUInt32LE(12)));
  const [{ attributes }] = meshes[0].primitives;
  const { min, max } = accessors[attributes.POSITION];
  assert.ok("NORMAL" in attributes, "it is smooth");
  assert.ok(max[1] > 1.42 && max[1] < 1.55, `it hangs from the shoulders, not from ${max[1]} m`);
  assert.ok(min[1] > 0.7 && min[1] < 0.95, `it ends at the hips, not at ${min[1]} m`);
  assert.ok(min[0] < -0.28 && max[0] > 0.28, `its sleeves are on the arms: ${min[0]}, ${max[0]}`);
  assert.ok(max[2] - min[2] > 0.2, "it goes round the body");
  return max[0] - min[0];
}

// A sleeve is the right way up if the middle of its cap is sewn to the top of the armhole.
export function assertSleeveUpright({ stitches }, sleeve) {
  const [cap, hole] = stitches[0].a.panel === sleeve ? ["a", "b"] : ["b", "a"];
  const top = stitches.reduce((a, b) => (b[hole].point[1] > a[hole].point[1] ? b : a));
  assert.ok(Math.abs(top[cap].s - 0.5) < 0.1, `the shoulder meets the cap at ${top[cap].s}`);
}
