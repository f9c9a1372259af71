// Seeded glTF files with a skin and morph targets.
import { Matrix4, Quaternion, Vector3 } from "three";
import { seededRandom } from "three/src/math/MathUtils.js";

const COMPONENTS = new Map([
  [Uint8Array, 5121],
  [Int16Array, 5122],
  [Uint16Array, 5123],
  [Float32Array, 5126],
]);
const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };
const VERTICES = 6;
const JOINTS = 3;

const between = (low, high) => low + seededRandom() * (high - low);
const numbers = (count, low, high) => Array.from({ length: count }, () => between(low, high));
const oneOf = (...choices) => choices[Math.floor(between(0, choices.length))];

function randomPose() {
  return {
    translation: numbers(3, -2, 2),
    rotation: new Quaternion(...numbers(4, -1, 1)).normalize().toArray(),
    scale: numbers(3, 0.5, 2),
  };
}

function randomMatrix() {
  const { translation, rotation, scale } = randomPose();
  const parts = [new Vector3(...translation), new Quaternion(...rotation), new Vector3(...scale)];
  return new Matrix4().compose(...parts).toArray();
}

function addView(file, array) {
  const { byteLength } = array;
  const data = Buffer.from(array.buffer).toString("base64");
  const uri = `data:application/octet-stream;base64,${data}`;
  const buffer = file.buffers.push({ byteLength, uri }) - 1;
  return file.bufferViews.push({ buffer, byteLength }) - 1;
}

function addAccessor(file, type, array, more = {}) {
  const componentType = COMPONENTS.get(array.constructor);
  const count = array.length / WIDTHS[type];
  const bufferView = addView(file, array);
  return file.accessors.push({ bufferView, type, componentType, count, ...more }) - 1;
}

// Floats, or normalised integers of the given type.
function addNumbers(file, type, Storage, values) {
  const one = { Uint8Array: 255, Int16Array: 32767, Uint16Array: 65535 }[Storage.name] ?? 1;
  const array = Storage.from(values, (value) => value * one);
  return addAccessor(file, type, array, { normalized: one > 1 });
}

function addPoints(file) {
  const index = addNumbers(
    file,
    "VEC3",
    oneOf(Float32Array, Int16Array),
    numbers(3 * VERTICES, -1, 1),
  );
  Object.assign(file.accessors[index], { min: [-1, -1, -1], max: [1, 1, 1] });
  return index;
}

function addSparsePoints(file) {
  const sparse = {
    count: 2,
    indices: { bufferView: addView(file, Uint8Array.of(1, 4)), componentType: 5121 },
    values: { bufferView: addView(file, Float32Array.from(numbers(6, -1, 1))) },
  };
  const bounds = { min: [-1, -1, -1], max: [1, 1, 1] };
  return (
    file.accessors.push({ type: "VEC3", componentType: 5126, count: VERTICES, sparse, ...bounds }) -
    1
  );
}

// The weights do not sum to 1, and the first vertex has none. Only floats stay exact when three.js
// scales them, so integers are made to sum to 1.
function addWeights(file) {
  const Storage = oneOf(Float32Array, Uint8Array, Uint16Array);
  if (Storage === Float32Array) {
    return addAccessor(file, "VEC4", Storage.from(numbers(4 * VERTICES, 0, 1)).fill(0, 0, 4));
  }
  const one = 256 ** Storage.BYTES_PER_ELEMENT - 1;
  const weights = Array.from({ length: VERTICES }, () => {
    const [a, b, c] = numbers(3, 0, one / 3).map(Math.floor);
    return [a, b, c, one - a - b - c];
  });
  return addAccessor(file, "VEC4", Storage.from(weights.flat()), { normalized: true });
}

function addPrimitive(file, POSITION) {
  const joints = oneOf(Uint8Array, Uint16Array).from(numbers(4 * VERTICES, 0, JOINTS));
  return {
    attributes: {
      POSITION,
      TEXCOORD_0: addNumbers(file, "VEC2", Float32Array, numbers(2 * VERTICES, 0, 1)),
      JOINTS_0: addAccessor(file, "VEC4", joints),
      WEIGHTS_0: addWeights(file),
    },
    targets: [{ POSITION: addPoints(file) }, { POSITION: addSparsePoints(file) }],
  };
}

export function randomRig(seed) {
  seededRandom(seed);
  const file = { asset: { version: "2.0" }, buffers: [], bufferViews: [], accessors: [] };
  const positions = addPoints(file);
  const primitives = [addPrimitive(file, positions), addPrimitive(file, positions)];
  const mesh = { primitives, weights: oneOf(undefined, numbers(2, -1, 1), [0, 0.5]) };
  // three.js cannot use one mesh both with and without a skin.
  file.meshes = [mesh, mesh];
  const matrices = Float32Array.from(Array.from({ length: JOINTS }, randomMatrix).flat());
  const inverseBindMatrices = oneOf(undefined, addAccessor(file, "MAT4", matrices));
  file.skins = [{ joints: [3, 1, 2], inverseBindMatrices }];
  file.nodes = [
    { ...randomPose(), scale: oneOf([0.01, 0.01, 0.01], [1, 2, 3]), children: [1, 4] },
    { ...randomPose(), children: [2, 3] },
    { matrix: randomMatrix() },
    randomPose(),
    { ...randomPose(), mesh: 0, skin: 0, weights: oneOf(undefined, numbers(2, -1, 1), [0, 0]) },
    { ...randomPose(), mesh: 1, weights: oneOf(undefined, numbers(2, -1, 1)) },
  ];
  file.scenes = [{ nodes: [0, 5] }];
  return JSON.stringify(file);
}
