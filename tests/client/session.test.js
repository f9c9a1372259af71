import assert from "node:assert/strict";
import { test } from "node:test";
import { Matrix4, Plane, Quaternion, Ray, Vector3 } from "three";
import { newGesture, Selvage } from "../../api/client/dist/index.js";
import { startPrefixProxy } from "../browser/support/servers.js";
import { checkHit } from "../soak/grid.js";
import { assertFails, edgeIds, startSession } from "./support.js";

test("two panels are placed, sewn, exported and restored", async (t) => {
  const { selvage, session, grid } = await startSession(t);
  const transform = new Matrix4().makeTranslation(9, 0, 0);
  const panel = await session.putPanel("right", { mesh: grid.id, transform });
  assert.deepEqual(panel.transform, transform.elements);
  await session.putList("a", { panel: "main", side_at: { point: new Vector3(8, 2, 0) } });
  await session.putList("b", { panel: "right", side_at: { point: [9, 2, 0] } });
  const twisted = await session.putSeam("side", { a: "a", b: "b" });
  assert.equal(twisted.warnings[0].code, "twisted");
  assert.equal((await session.reverseList("b")).reversed, true);
  assert.deepEqual((await session.getSeam("side")).warnings, []);

  const { mesh } = await session.sew();
  assert.equal((await selvage.meshes.boundary(mesh.id)).edge_count, 40);
  assert.equal((await selvage.meshes.geometry(mesh.id)).triangles.length, 2 * grid.triangles);
  const { vertices, normals } = await selvage.meshes.geometry(mesh.id, { normals: true });
  assert.equal(normals.length, vertices.length);
  const doubled = await selvage.meshes.export(mesh.id, "obj", { scale: 2, parts: false });
  assert.equal((await selvage.meshes.upload(doubled)).area, 4 * mesh.area);
  const file = await selvage.meshes.export(mesh.id, "glb");
  assert.equal(file.type, "model/gltf-binary");
  assert.equal((await selvage.meshes.upload(file)).area, mesh.area);

  const saved = JSON.stringify(await session.get({ expand: "lists" }));
  assert.equal(JSON.parse(saved).lists.a.points.length, 5);
  await session.delete();
  await assertFails(session.get(), { code: "not_found", status: 404 });
  const restored = await selvage.createSession(JSON.parse(saved));
  assert.equal((await restored.sew()).mesh.id, mesh.id);

  await restored.deleteSeam("side");
  await restored.deleteList("b");
  await restored.deletePanel("right");
  const { panels, lists, seams } = await restored.get();
  assert.deepEqual([panels, lists, seams].map(Object.keys), [["main"], ["a"], []]);
});

test("a gesture is one undo step, and a revision guards a change", async (t) => {
  const { session } = await startSession(t);
  const gesture = newGesture();
  await session.gather("hem", { edge: 0 }, { gesture });
  const { revision } = await session.gather("hem", { edge: 1 }, { gesture });
  const stale = { ifRevision: revision - 1 };
  await assertFails(session.deleteList("hem", stale), { code: "revision_mismatch" });
  await assertFails(session.undo(stale), { code: "revision_mismatch" });
  await assertFails(session.delete(stale), { code: "revision_mismatch" });
  assert.deepEqual((await session.undo({ ifRevision: revision })).lists, {});
  assert.deepEqual(edgeIds((await session.redo({ expand: "lists" })).lists.hem), [0, 1]);
});

test("any name arrives as it is, and one that no URL can hold is refused", async (t) => {
  const { session, watch } = await startSession(t);
  const names = ["a/b", "50% ?#&+", "%2e%2e", "../x", "袖 🧵", "{id}", "$&", "<img onerror=x>"];
  for (const name of names) {
    await session.putList(name, { edges: [1] }, { gesture: name });
  }
  assert.deepEqual(Object.keys((await session.get()).lists).sort(), names.sort());
  watch.sent.length = 0;
  for (const name of ["", ".", "..", "\ud800", undefined]) {
    await assertFails(session.deleteList(name), { code: "invalid_field", status: 0 });
  }
  assert.deepEqual(watch.sent, []);
});

test("meshes are queried, listed and deleted", async (t) => {
  const { selvage, session, grid } = await startSession(t);
  const { meshes } = selvage;
  const aim = grid.aim(2, 0);
  checkHit((await meshes.raycast(grid.id, { ray: aim.ray })).hit, aim);
  assert.equal((await meshes.snap(grid.id, { ray: aim.ray })).snap.edge.id, 2);
  assert.deepEqual((await meshes.boundary(grid.id, { corner_angle: 100 })).loops[0].corners, []);
  assert.deepEqual((await meshes.list({ limit: 1 })).meshes, [await meshes.get(grid.id)]);
  await assertFails(meshes.delete(grid.id), { code: "in_use", status: 409 });
  await session.delete();
  await meshes.delete(grid.id);
  assert.deepEqual((await meshes.list()).meshes, []);
});

test("raw calls take three.js values and binary bodies", async (t) => {
  const { selvage, grid } = await startSession(t);
  const ray = new Ray(new Vector3(1, 2, 5), new Vector3(0, 0, -1));
  const transform = { position: new Float32Array([0, 0, 1]), rotation: new Quaternion() };
  const plane = { ...new Plane(new Vector3(0, 0, 1), 0), transform };
  const { data } = await selvage.api.POST("/v1/plane/raycast", { body: { ray, plane } });
  assert.deepEqual(data.point, [1, 2, 1]);

  const batch = await selvage.api.POST("/v1/meshes/{id}/raycast/batch", {
    params: { path: { id: grid.id } },
    body: new Blob([new Float32Array([1, 2, 5, 0, 0, -1])]),
    bodySerializer: (body) => body,
    parseAs: "arrayBuffer",
  });
  assert.equal(new Float32Array(batch.data)[0], 5);
});

test("the URL may have a path prefix, with or without a last slash", async (t) => {
  const { url, grid } = await startSession(t);
  const prefixed = await startPrefixProxy(t, url, "/tools/selvage");
  for (const base of [`${url}/`, prefixed, `${prefixed}/`, new URL(`${prefixed}/?a=1#b`)]) {
    grid.checkRecord(await new Selvage(base).meshes.get(grid.id));
  }
  assert.throws(() => new Selvage("localhost:8080"), /must start with http/);
});

test("an edit is one change, and a handle on the table sees the panels there", async (t) => {
  const { session } = await startSession(t);
  const places = { transform: { position: [0, 0, 9] }, table: { position: [0, 0, 0] } };
  const changes = [
    { op: "put", kind: "panel", name: "main", value: places },
    { op: "put", kind: "list", name: "hem", value: { edges: [0] } },
  ];
  const table = session.onTable();
  const edited = await table.edit(changes, { ifRevision: 1, expand: "all" });
  assert.deepEqual([edited.revision, edited.can_undo, edited.lists.hem.points[0][2]], [2, true, 0]);
  await assertFails(table.edit(changes, { ifRevision: 1 }), { code: "revision_mismatch" });
  assert.equal((await session.getList("hem")).points[0][2], 9);
  await table.putList("hem", { edges: [1] }, { dryRun: true });
  assert.equal((await table.getList("hem")).first_edge, 0);
});
