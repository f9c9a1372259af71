import assert from "node:assert/strict";
import { webcrypto } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Selvage } from "../../api/client/dist/index.js";
import { startDaemon } from "../browser/support/daemon.js";
import { Grid } from "../soak/grid.js";
import { assertFails, KEY, startSession, watchedFetch } from "./support.js";

const takeMethods = (watch) => watch.sent.splice(0).map((request) => request.method);

function replaceCrypto(t, value) {
  const original = Object.getOwnPropertyDescriptor(globalThis, "crypto");
  Object.defineProperty(globalThis, "crypto", { value, configurable: true });
  t.after(() => Object.defineProperty(globalThis, "crypto", original ?? { value: undefined }));
}

for (const [name, crypto] of Object.entries({ with: webcrypto, without: undefined })) {
  test(`a file of several megabytes is sent once, ${name} Web Crypto`, async (t) => {
    const { selvage, watch } = await startSession(t);
    replaceCrypto(t, crypto);
    const file = `${"# padding\n".repeat(250_000)}${new Grid(2, 2, 1).file}`;
    const phases = [];
    const onProgress = ({ phase }) => phases.push(phase);
    const first = await selvage.meshes.upload(file, { onProgress });
    assert.deepEqual(await selvage.meshes.upload(file, { onProgress }), first);
    assert.deepEqual(takeMethods(watch), ["GET", "POST", "GET"]);
    assert.deepEqual(phases, ["hashing", "sending", "hashing"]);
  });
}

test("a known file is sent again only if an earlier release may have misread it", async (t) => {
  const { selvage, watch } = await startSession(t);
  const sample = (name) => readFileSync(new URL(`../samples/${name}`, import.meta.url));
  const triangle = '{"vertices":[0,0,0,1,0,0,0,1,0],"triangles":[0,1,2],"note":"\xff"}';
  for (const [file, methods] of [
    [sample("patch_rigged.gltf"), ["GET", "POST"]],
    [sample("patch_draco_rigged.glb"), ["GET", "POST"]],
    [Buffer.from(triangle, "latin1"), ["GET", "POST"]],
    [Buffer.from("v 0 0 0\nv 1 0 0\nv 0 1 0\no \xff\nf 1 2 3\n", "latin1"), ["GET", "POST"]],
    [sample("patch.glb"), ["GET"]],
    [sample("pocket.json"), ["GET"]],
  ]) {
    const first = await selvage.meshes.upload(file);
    takeMethods(watch);
    assert.equal((await selvage.meshes.upload(file)).id, first.id);
    assert.deepEqual(takeMethods(watch), methods);
  }
});

test("text, blobs, buffers and views of part of a buffer are the same file", async (t) => {
  const { selvage, grid, watch } = await startSession(t);
  const bytes = new TextEncoder().encode(grid.file);
  const view = Buffer.from(`xx${grid.file}xx`).subarray(2, -2);
  for (const file of [grid.file, new Blob([bytes]), bytes.buffer, view]) {
    grid.checkRecord(await selvage.meshes.upload(file));
    assert.deepEqual(takeMethods(watch), ["GET"]);
  }
  await assert.rejects(selvage.meshes.upload({ vertices: [] }), /JSON.stringify/);
});

test("options that may change the id never get the known mesh", async (t) => {
  const { selvage, grid, watch } = await startSession(t);
  for (const weld of ["none", 0.001, 1e-7]) {
    assert.equal((await selvage.meshes.upload(grid.file, { weld })).weld, weld);
  }
  await assertFails(selvage.meshes.upload(grid.file, { format: "ply" }), { code: "invalid_mesh" });
  grid.checkRecord(await selvage.meshes.upload(grid.file, { hashFirst: false }));
  assert.deepEqual(takeMethods(watch), Array(5).fill("POST"));
});

test("a token uploads a file that its tenant has, and may then use it", async (t) => {
  const { url } = await startDaemon(t, { key: KEY });
  const grid = new Grid(2, 2, 0);
  const backend = new Selvage(url, { key: KEY });
  await backend.meshes.upload(grid.file);
  const { id, token } = await backend.createSession({ can_upload: true });

  const watch = watchedFetch();
  const frontend = new Selvage(url, { token, fetch: watch.fetch });
  await frontend.meshes.upload(grid.file);
  await frontend.meshes.upload(grid.file);
  assert.deepEqual(takeMethods(watch), ["GET", "POST", "GET"]);
  assert.equal((await frontend.session(id).putPanel("a", { mesh: grid.id })).mesh, grid.id);

  const reader = new Selvage(url, { token: (await backend.createSession()).token });
  await assertFails(reader.meshes.upload(grid.file), { code: "forbidden" });
  await assertFails(new Selvage(url).meshes.upload(grid.file), { code: "unauthorized" });
});

test("an aborted upload stores nothing", async (t) => {
  const { selvage } = await startSession(t);
  const call = selvage.meshes.upload(new Grid(1, 1, 1).file, { signal: AbortSignal.abort() });
  await assert.rejects(call, { name: "AbortError" });
  assert.equal((await selvage.meshes.list()).meshes.length, 1);
});
