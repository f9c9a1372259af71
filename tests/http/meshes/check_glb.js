// usage: node check_glb.js GLB JSON
// Holds a GLB export against Khronos's validator, and what three.js loads from it against the JSON
// export of the same mesh.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import validator from "gltf-validator";
import { Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const glb = new Uint8Array(readFileSync(process.argv[2]));
const wanted = JSON.parse(readFileSync(process.argv[3], "utf8"));

function checkCorner(mesh, index, triangle, corner) {
  const { position, uv, _vertex } = mesh.geometry.attributes;
  const vertex = wanted.triangles[triangle][corner];
  assert.equal(_vertex.getX(index), vertex);
  const point = mesh.localToWorld(new Vector3().fromBufferAttribute(position, index));
  assert.ok(point.distanceTo(new Vector3(...wanted.vertices[vertex])) < 1e-5);
  const pair = wanted.uv?.[vertex] ?? wanted.corner_uv?.[3 * triangle + corner];
  assert.deepEqual(uv && [uv.getX(index), 1 - uv.getY(index)], pair);
}

function partAt(triangle) {
  return wanted.parts.find((part) => part.first_triangle === triangle && part.triangle_count > 0);
}

const { issues } = await validator.validateBytes(glb);
assert.equal(issues.numErrors + issues.numWarnings, 0, JSON.stringify(issues.messages));

const { scene } = await new GLTFLoader().parseAsync(glb.buffer, "");
let triangle = 0;
for (const mesh of scene.children) {
  assert.equal(mesh.userData.first_triangle, triangle);
  assert.equal(mesh.userData.name, partAt(triangle)?.name);
  const indices = mesh.geometry.index.array;
  for (let first = 0; first < indices.length; first += 3, triangle++) {
    for (const corner of [0, 1, 2]) {
      checkCorner(mesh, indices[first + corner], triangle, corner);
    }
  }
}
assert.equal(triangle, wanted.triangles.length);
