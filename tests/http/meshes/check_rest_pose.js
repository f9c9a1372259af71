// usage: node check_rest_pose.js URL
// Uploads generated rigs, and compares each corner of their meshes with where three.js draws it.
import assert from "node:assert/strict";
import { Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { randomRig } from "../support/rigs.js";

const RIGS = 40;

// three.js reports its progress on data URIs with this class, which Node.js lacks.
globalThis.ProgressEvent ??= class {};

async function cornersInThree(file) {
  const { scene } = await new GLTFLoader().parseAsync(file, "");
  scene.updateMatrixWorld(true);
  const corners = [];
  scene.traverse((mesh) => {
    for (let i = 0; mesh.isMesh && i < mesh.geometry.attributes.position.count; i++) {
      corners.push(mesh.localToWorld(mesh.getVertexPosition(i, new Vector3())));
    }
  });
  return corners;
}

async function ask(path, options) {
  const response = await fetch(`${process.argv[2]}${path}`, options);
  const answer = await response.json();
  assert.ok(response.ok, answer.detail);
  return answer;
}

for (let seed = 1; seed <= RIGS; seed++) {
  const file = randomRig(seed);
  const { id } = await ask("/v1/meshes", { method: "POST", body: file });
  const { vertices, triangles } = await ask(`/v1/meshes/${id}/export`);
  const wanted = await cornersInThree(file);
  assert.equal(3 * triangles.length, wanted.length);
  for (const [corner, vertex] of triangles.flat().entries()) {
    const distance = wanted[corner].distanceTo(new Vector3(...vertices[vertex]));
    assert.ok(
      distance < 1e-5 * wanted[corner].length(),
      `seed ${seed}, corner ${corner}: ${distance}`,
    );
  }
}
