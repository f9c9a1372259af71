// usage: node check_export.js FORMAT FILE SCALE OBJECTS
// Loads an export of the tube of test_export_options.sh with three.js, and checks its number of
// objects, its size and its normals. A GLB must also pass Khronos's validator.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import validator from "gltf-validator";
import { Box3, Group, Mesh, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { OBJLoader } from "three/addons/loaders/OBJLoader.js";
import { PLYLoader } from "three/addons/loaders/PLYLoader.js";
import { STLLoader } from "three/addons/loaders/STLLoader.js";

const TUBE_SIZE = new Vector3(40, 40, 60);
const TUBE_SIDES = 8;

const [format, path, scale, objectCount] = process.argv.slice(2);
const bytes = new Uint8Array(readFileSync(path));

const loaders = {
  async glb() {
    const { issues } = await validator.validateBytes(bytes);
    assert.equal(issues.numErrors + issues.numWarnings, 0, JSON.stringify(issues.messages));
    return (await new GLTFLoader().parseAsync(bytes.buffer, "")).scene;
  },
  obj: () => new OBJLoader().parse(new TextDecoder().decode(bytes)),
  ply: () => new Group().add(new Mesh(new PLYLoader().parse(bytes.buffer))),
  stl: () => new Group().add(new Mesh(new STLLoader().parse(bytes.buffer))),
};

// A smooth normal points away from the axis. A facet's is half a side's turn off that.
function checkNormals({ position, normal }) {
  const wantedCosine = format === "stl" ? Math.cos(Math.PI / TUBE_SIDES) : 1;
  for (let i = 0; i < position.count; i++) {
    const outward = new Vector3().fromBufferAttribute(position, i).setZ(0).normalize();
    const found = new Vector3().fromBufferAttribute(normal, i);
    assert.ok(Math.abs(found.length() - 1) < 1e-6, `normal ${i} is not of unit length`);
    assert.ok(Math.abs(found.dot(outward) - wantedCosine) < 1e-6, `normal ${i} leans`);
  }
}

const scene = await loaders[format]();
assert.equal(scene.children.length, Number(objectCount));
const size = new Box3().setFromObject(scene).getSize(new Vector3()).divideScalar(Number(scale));
assert.ok(size.distanceTo(TUBE_SIZE) < 1e-4, `the size is ${size.toArray()}`);

let cornerCount = 0;
for (const { geometry } of scene.children) {
  for (const [name, { array }] of Object.entries(geometry.attributes)) {
    assert.ok(array instanceof Float32Array, `WebGL cannot draw ${name}`);
  }
  checkNormals(geometry.attributes);
  cornerCount += (geometry.index ?? geometry.attributes.position).count;
}
assert.equal(cornerCount, 6 * TUBE_SIDES);
