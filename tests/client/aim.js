// Seeded pointers over a session's borders.
import * as THREE from "three";
import { pointerRay } from "../../api/client/dist/index.js";

const BOX = { left: 0, top: 0, width: 800, height: 600 };
const CANVAS = { getBoundingClientRect: () => BOX };

export const seed = (number) => THREE.MathUtils.seededRandom(number);
export const between = (low, high) => low + (high - low) * THREE.MathUtils.seededRandom();
export const oneOf = (choices) => choices[Math.floor(between(0, choices.length))];
export const vector = (reach) => new THREE.Vector3(...[0, 1, 2].map(() => between(-reach, reach)));

// Every loop of every panel, as `{ panel, points, size }` in the world.
export async function loopsOf(selvage, session) {
  const loops = [];
  for (const [panel, placed] of Object.entries((await session.get()).panels)) {
    const place = session.view === "table" ? (placed.table ?? placed.transform) : placed.transform;
    const matrix = new THREE.Matrix4().fromArray(place);
    for (const loop of (await selvage.meshes.boundary(placed.mesh)).loops) {
      const points = loop.points.map((point) => new THREE.Vector3(...point).applyMatrix4(matrix));
      const size = new THREE.Box3().setFromPoints(points).getSize(new THREE.Vector3()).length();
      loops.push({ panel, points, size });
    }
  }
  return loops;
}

// A camera that sees the loop from any side.
export function cameraFor({ points, size }) {
  const camera = oneOf([
    new THREE.PerspectiveCamera(40, 4 / 3, size / 100, size * 100),
    new THREE.OrthographicCamera(-size, size, 0.75 * size, -0.75 * size, 0, size * 100),
  ]);
  const target = oneOf(points);
  const offset = vector(1).setLength(3 * size);
  camera.position.copy(target).add(offset);
  camera.lookAt(target);
  camera.updateMatrixWorld();
  return camera;
}

// The point that lies `edges` along the loop, which may be a fraction.
export function pointAlong({ points }, edges) {
  const place = THREE.MathUtils.euclideanModulo(edges, points.length - 1);
  const first = Math.floor(place);
  return points[first].clone().lerp(points[first + 1], place - first);
}

// The ray of a pointer that is up to `stray` pixels from where the point is drawn.
export function rayNear(camera, point, stray) {
  const { x, y } = point.clone().project(camera);
  const clientX = ((x + 1) / 2) * BOX.width + between(-stray, stray);
  const clientY = ((1 - y) / 2) * BOX.height + between(-stray, stray);
  return pointerRay(camera, { clientX, clientY }, CANVAS);
}
