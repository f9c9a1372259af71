// Holds the module's answers equal to the daemon's, in every digit, on seeded picks.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as THREE from "three";
import { Selvage } from "../../api/client/dist/index.js";
import wasm from "../../api/client/dist/wasm.js";
import { startDaemon } from "../browser/support/daemon.js";
import { newStoreFolder } from "../soak/daemon.js";
import { Grid } from "../soak/grid.js";
import { between, cameraFor, loopsOf, oneOf, pointAlong, rayNear, seed, vector } from "./aim.js";

const PICKS = 300;
const LISTS = 40;
const DRAGS = 8;
const PICKS_PER_DRAG = 15;
const DRAG_SETTINGS = [
  { fill: true },
  { fill: false, reverse: true },
  { move: "end", free: true, pull_pixels: 9 },
  { move: "start" },
];

const fileOf = (path) => readFileSync(new URL(`../../${path}`, import.meta.url));

// Turned, stretched, and sometimes mirrored.
function randomTransform(reach) {
  const rotation = new THREE.Quaternion().setFromEuler(new THREE.Euler(...vector(Math.PI)));
  const scale = [oneOf([-1, 1]) * between(0.5, 2), between(0.5, 2), 1];
  return { position: vector(reach), rotation, scale };
}

// Half of the places are vertices, where ties must be broken alike.
function randomPlace(loop) {
  const edges = between(0, loop.points.length);
  const point = pointAlong(loop, oneOf([edges, Math.floor(edges)]));
  const ray = rayNear(cameraFor(loop), point, oneOf([0, 5, 30]));
  const origin = vector(loop.size).add(point);
  return oneOf([
    { ray, max_pixels: 12 },
    { ray, max_pixels: 12, pull_pixels: 9 },
    { ray },
    { ray: { origin, direction: point.clone().sub(origin) }, max_distance: loop.size / 10 },
    { point },
  ]);
}

function randomList(loop) {
  const { panel } = loop;
  return oneOf([
    { panel, side_at: randomPlace(loop) },
    { panel, side_at: randomPlace(loop), corner_angle: 20, corner_span: loop.size / 20 },
    { panel, side_at: randomPlace(loop), free: true },
    { panel, from: randomPlace(loop), to: randomPlace(loop), free: oneOf([true, false]) },
    { panel, loop_from: randomPlace(loop), reverse: true },
  ]);
}

// The answer, or what a user sees of the refusal.
async function outcomeOf(call) {
  try {
    return await call();
  } catch ({ code, status, pointer, message }) {
    return { code, status, pointer, message };
  }
}

async function comparePicks({ session, local, loops }) {
  let snaps = 0;
  let pulls = 0;
  for (let i = 0; i < PICKS; i++) {
    const loop = oneOf(loops);
    const pick = { ...randomPlace(loop), panel: oneOf([undefined, undefined, loop.panel]) };
    const cursor = await session.pick(pick);
    assert.deepEqual(local.pick(pick), cursor, JSON.stringify(pick));
    snaps += cursor.on_boundary;
    pulls += "landmark" in cursor;
  }
  assert.notEqual(pulls, 0);
  assert.ok(snaps > PICKS / 3 && snaps < PICKS, `${snaps} picks snapped`);
}

async function compareLists({ session, local, loops }) {
  let made = 0;
  for (let i = 0; i < LISTS; i++) {
    const body = randomList(oneOf(loops));
    const name = `list ${i % 3}`;
    const preview = await outcomeOf(() => local.previewList(body, name));
    const stored = await outcomeOf(() => session.putList(name, body));
    assert.deepEqual(preview, stored, JSON.stringify(body));
    made += "edges" in stored;
  }
  assert.ok(made > LISTS / 3, `${made} lists were made`);
}

// Every pick is added before any answer comes, so the previews owe nothing to the daemon.
async function compareDrags({ session, local, loops }) {
  let gathered = 0;
  for (let i = 0; i < DRAGS; i++) {
    const loop = oneOf(loops);
    const camera = cameraFor(loop);
    const previews = [];
    const name = `drag/${i} é`;
    const drag = local.drag(name, {
      max_pixels: 12,
      ...DRAG_SETTINGS[i % DRAG_SETTINGS.length],
      onPreview: (preview) => previews.push(preview),
    });
    let edges = between(0, loop.points.length);
    for (let step = 0; step < PICKS_PER_DRAG; step++) {
      edges += between(-0.7, 1.5);
      drag.add({ ray: rayNear(camera, pointAlong(loop, edges), 4) });
    }
    assert.equal(previews.length, PICKS_PER_DRAG);
    const { list, cursor } = await drag.end();
    assert.equal(previews.length, PICKS_PER_DRAG, "an answer corrected the preview");
    assert.deepEqual(previews.at(-1), { list, cursor });
    assert.deepEqual(list && (await session.getList(name)), list);
    gathered += list?.count ?? 0;
  }
  assert.ok(gathered > DRAGS, `${gathered} edges were gathered`);
}

async function compareAll(selvage, session) {
  const whole = selvage.local(session.id, { wasm, onFallback: assert.ifError });
  const local = session.view === "table" ? whole.onTable() : whole;
  assert.equal(await local.ready(), true);
  const scene = { session, local, loops: await loopsOf(selvage, session) };
  await compareDrags(scene);
  await compareLists(scene);
  await comparePicks(scene);
  local.close();
}

async function connect(t, number) {
  seed(number);
  return new Selvage((await startDaemon(t)).url);
}

for (const view of ["world", "table"]) {
  test(`a pattern with marked corners, seen in the view "${view}"`, async (t) => {
    const selvage = await connect(t, 1);
    const session = await selvage.createSession();
    const { panels } = (await session.import(fileOf("api/examples/t-shirt.dxf"))).session;
    for (const name of Object.keys(panels)) {
      await session.putPanel(name, { transform: randomTransform(20) });
    }
    await compareAll(selvage, view === "table" ? session.onTable() : session);
  });
}

test("panels whose borders coincide", async (t) => {
  const selvage = await connect(t, 2);
  const { id: mesh } = await selvage.meshes.upload(new Grid(8, 4, 0).file);
  const panels = {
    left: { mesh },
    right: { mesh, transform: { position: [8, 0, 0] } },
    'mirrored "above" \\': { mesh, transform: { position: [4, 8, 0], scale: [1, -1, 1] } },
    upright: { mesh, transform: { rotation: [Math.SQRT1_2, 0, 0, Math.SQRT1_2] } },
  };
  await compareAll(selvage, await selvage.createSession({ panels }));
});

test("a curved mesh with UVs, welded in each way", async (t) => {
  const selvage = await connect(t, 3);
  const band = new THREE.SphereGeometry(2, 12, 6, 0, 2 * Math.PI, 0.6, 1.6).toNonIndexed();
  const cracked = band.clone();
  cracked.attributes.position.array.forEach((value, i, array) => {
    array[i] = value + between(-1e-4, 1e-4);
  });
  const panels = {};
  for (const [weld, geometry] of [
    ["exact", band],
    ["none", band],
    [0.001, cracked],
  ]) {
    const file = JSON.stringify(new THREE.BufferGeometry().copy(geometry));
    const { id } = await selvage.meshes.upload(file, { weld });
    panels[weld] = { mesh: id, transform: randomTransform(3) };
  }
  await compareAll(selvage, await selvage.createSession({ panels }));
});

test("the session and the meshes that the first release stored", async (t) => {
  seed(4);
  const folder = newStoreFolder();
  const store = join(folder, "store.db");
  writeFileSync(store, fileOf("tests/stores/format-1/sqlite.db"), { mode: 0o600 });
  const neverExpire = "UPDATE sessions SET expires_at = 253402300799000; SELECT id FROM sessions";
  const id = execFileSync("sqlite3", [store, neverExpire], { encoding: "utf8" }).trim();
  const key = "a-key-for-the-test-stores-only-0123456789";
  writeFileSync(join(folder, "keys"), `north ${key}\n`, { mode: 0o600 });
  const flags = ["--store", `sqlite:${store}`, "--keys", join(folder, "keys")];
  const selvage = new Selvage((await startDaemon(t, { flags })).url, { key });
  const session = selvage.session(id);
  for (const { id: mesh } of (await selvage.meshes.list()).meshes) {
    await session.putPanel(mesh, { mesh, transform: randomTransform(3) });
  }
  await compareAll(selvage, session);
});
