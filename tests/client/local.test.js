// When answers are local and when they are the daemon's. Only order and counts are checked.
import assert from "node:assert/strict";
import { test } from "node:test";
import { DragError, Selvage } from "../../api/client/dist/index.js";
import wasm from "../../api/client/dist/wasm.js";
import { startDaemon } from "../browser/support/daemon.js";
import { startServer } from "../browser/support/servers.js";
import { Grid } from "../soak/grid.js";
import { startHoldingProxy } from "./proxy.js";
import { edgeIds, KEY, startSession } from "./support.js";

// Each daemon leaves a listener that removes its store.
process.setMaxListeners(0);

const overEdge = (edge) => ({ point: [edge + 0.5, 0, 0] });
const moveBy = (x) => ({ transform: { position: [x, 0, 0] } });

// `other` is another client's handle, which bypasses the proxy.
async function startLocal(t, { grid, fetch, ...options } = {}) {
  const { url, session: other } = await startSession(t, grid);
  const proxy = await startHoldingProxy(t, url);
  const selvage = new Selvage(proxy.url, { fetch });
  const reasons = [];
  const onFallback = (reason) => reasons.push(reason.message);
  const local = selvage.local(other.id, { wasm, onFallback, ...options });
  t.after(() => local.close());
  const isReady = await local.ready();
  proxy.requests = 0;
  return { selvage, session: selvage.session(other.id), other, local, proxy, reasons, isReady };
}

function hoverOf(local) {
  const seen = [];
  const hover = local.hover({
    onCursor: (cursor) => seen.push(cursor.snap.edge.id),
    onError: (error) => seen.push(error.code),
  });
  return { hover, seen };
}

function dragOf(local, options) {
  const counts = [];
  const drag = local.drag("hem", { ...options, onPreview: ({ list }) => counts.push(list.count) });
  return { drag, counts };
}

// A `fetch` that lets `edit` change the answers to paths that match.
const editing = (path, edit) => async (request) => {
  const response = await fetch(request);
  if (!path.test(request.url)) return response;
  const answer = await response.json();
  edit(answer);
  return Response.json(answer);
};

test("every cursor arrives within its move, and nothing is sent", async (t) => {
  const { local, proxy } = await startLocal(t);
  const { hover, seen } = hoverOf(local);
  for (const edge of [0, 1, 2, 3]) hover.move(overEdge(edge));
  assert.deepEqual(seen, [0, 1, 2, 3]);
  await hover.settled();
  assert.equal(proxy.requests, 0);
});

test("a drag is previewed while the proxy holds every answer, and then stored", async (t) => {
  const { local, session, proxy } = await startLocal(t);
  proxy.hold();
  const updates = [];
  const { drag, counts } = dragOf(local, { onUpdate: ({ list }) => updates.push(list.count) });
  for (const edge of [0, 1, 2, 5]) drag.add(overEdge(edge));
  assert.deepEqual([counts, updates], [[1, 2, 3, 6], []]);
  proxy.release();
  await drag.end();
  assert.deepEqual(updates, [1, 6]);
  assert.deepEqual(counts, [1, 2, 3, 6], "an older answer moved the preview back");

  const next = dragOf(local);
  next.drag.add(overEdge(6));
  assert.deepEqual(next.counts, [7]);
  await next.drag.end();
  assert.equal(proxy.requests, 3, "the session was read again");
  assert.equal((await session.undo()).lists.hem.count, 6);
});

test("dragging back shortens the preview, which stops at another list", async (t) => {
  const { local, session, proxy } = await startLocal(t);
  await session.putList("taken", { edges: [6, 7] });
  proxy.hold();
  const { drag, counts } = dragOf(local, { move: "end", free: true });
  for (const edge of [0, 4, 2, 7]) drag.add(overEdge(edge));
  assert.deepEqual(counts, [1, 5, 3, 6]);
  proxy.release();
  assert.equal((await drag.end()).list.count, 6);
});

test("previews change neither the session nor its copy", async (t) => {
  const { local, session, proxy } = await startLocal(t);
  assert.deepEqual(edgeIds(local.previewList({ side_at: overEdge(2) }, "hem")).length, 8);
  const nowhere = { side_at: { point: [4, 2, 0], max_distance: 1 } };
  assert.throws(() => local.previewList(nowhere), { code: "invalid_field", pointer: "/side_at" });
  assert.equal(proxy.requests, 0);
  assert.deepEqual((await session.get()).lists, {});
  const { drag, counts } = dragOf(local);
  drag.add(overEdge(0));
  assert.deepEqual(counts, [1]);
  await drag.end();
});

test("a side is previewed at once, and without the module by a dry run", async (t) => {
  const { local, session } = await startLocal(t);
  const seen = [];
  const side = local.hoverList({
    onList: (list) => seen.push(list.count),
    onError: (error) => seen.push(error.pointer),
  });
  const moveTwice = () => {
    side.move({ side_at: overEdge(2) });
    side.move({ side_at: { point: [4, 2, 0], max_distance: 1 } });
  };
  moveTwice();
  assert.deepEqual(seen.splice(0), [8, "/side_at"]);
  local.close();
  moveTwice();
  await side.settled();
  assert.deepEqual(seen, [8, "/side_at"]);
  assert.deepEqual((await session.get()).lists, {});
});

test("a dry run is not taken for another client's change", async (t) => {
  const { local, session, other } = await startLocal(t);
  await other.putPanel("main", moveBy(-2));
  await session.putList("tried", { edges: [0] }, { dryRun: true });
  await local.ready();
  assert.equal(local.previewList({ side_at: overEdge(3), free: true }).count, 8);
});

test("after a change the daemon answers, and its late cursor never covers a local one", async (t) => {
  const { local, session, proxy } = await startLocal(t);
  const { hover, seen } = hoverOf(local);
  await session.putPanel("main", moveBy(-2));
  hover.move(overEdge(0));
  assert.deepEqual(seen, []);
  await hover.settled();
  assert.equal(await local.ready(), true);
  assert.deepEqual(seen, [2]);

  proxy.hold();
  hover.move({ ...overEdge(0), panel: "absent" });
  hover.move(overEdge(1));
  proxy.release();
  await hover.settled();
  assert.deepEqual(seen, [2, 3]);
});

test("the copy follows an edit and an undo at once, and another mesh once it is copied", async (t) => {
  const { selvage, local, session } = await startLocal(t);
  await session.edit([{ op: "put", kind: "panel", name: "main", value: moveBy(-2) }]);
  assert.equal(local.pick(overEdge(0)).snap.edge.id, 2);
  await session.undo();
  assert.equal(local.pick(overEdge(0)).snap.edge.id, 0);
  const { id: mesh } = await selvage.meshes.upload(new Grid(2, 2, 7).file);
  await session.putPanel("main", { mesh });
  assert.equal(local.pick(overEdge(0)), undefined);
  await local.ready();
  assert.deepEqual(local.pick(overEdge(0)).point, [0.5, 0, 7]);
});

test("a lost answer puts the copy in doubt", async (t) => {
  const { local, session, proxy } = await startLocal(t);
  proxy.loseNextAnswer();
  await assert.rejects(session.putPanel("main", moveBy(-2)), { code: "network_error" });
  assert.equal(local.pick(overEdge(0)), undefined);
  await local.ready();
  assert.equal(local.pick(overEdge(0)).snap.edge.id, 2);
});

test("when another client has changed the session, the preview ends as what is stored", async (t) => {
  const { local, other } = await startLocal(t);
  await other.putPanel("main", moveBy(-2));
  const previews = [];
  const drag = local.drag("hem", { onPreview: ({ list }) => previews.push(edgeIds(list)) });
  for (const edge of [0, 1]) drag.add(overEdge(edge));
  await drag.end();
  assert.deepEqual([previews[1], previews.at(-1)].map(String), ["0,1", "2,3"]);
});

test("a refused pick is the daemon's to report", async (t) => {
  const { local } = await startLocal(t);
  const { drag, counts } = dragOf(local);
  for (const edge of [0, 999]) drag.add({ edge });
  await assert.rejects(drag.end(), (error) => error instanceof DragError);
  assert.deepEqual(counts, [1]);
});

test("edge ids are the daemon's, also where it numbers them in another way", async (t) => {
  const startAtThirdEdge = ({ loops: [{ edges }] }) => edges.push(...edges.splice(0, 2));
  const { local } = await startLocal(t, { fetch: editing(/boundary/, startAtThirdEdge) });
  assert.deepEqual(local.pick(overEdge(2)).snap.edge, { id: 0, v1: 2, v2: 3, triangle: 4 });
});

test("a session's token is enough", async (t) => {
  const { url } = await startDaemon(t, { key: KEY });
  const backend = new Selvage(url, { key: KEY });
  const { id: mesh } = await backend.meshes.upload(new Grid(8, 4, 0).file);
  const { id, token } = await backend.createSession({ mesh });
  assert.equal(await new Selvage(url, { token }).local(id, { wasm }).ready(), true);
});

test("a long hover does not use up the module's memory", async (t) => {
  const { local } = await startLocal(t, { maxBytes: 2 << 20 });
  for (let i = 0; i < 20_000; i++) {
    assert.equal(local.previewList({ edges: [i % 8] }).first_edge, i % 8);
  }
});

test("the module is fetched from a URL, whatever its content type", async (t) => {
  const url = await startServer(t, (_, response) => response.end(wasm));
  assert.equal((await startLocal(t, { wasm: new URL(url) })).isReady, true);
});

const notFound = (t) => startServer(t, (_, response) => response.writeHead(404).end());
const weldsMore = editing(/meshes\/\w+$/, ({ topology }) => topology.vertices--);
const strayEdge = editing(/boundary/, ({ loops }) => loops[0].edges[0].triangle++);

const FALLBACKS = {
  "without the module": [() => ({ wasm: undefined })],
  "with a missing module": [async (t) => ({ wasm: await notFound(t) }), /HTTP 404/],
  "with a damaged module": [() => ({ wasm: wasm.slice(0, 5000) }), /WebAssembly/],
  "out of memory": [() => ({ grid: new Grid(100, 60, 0), maxBytes: 2 << 20 }), /out of memory/],
  "with too many triangles": [() => ({ maxTriangles: 63 }), /64 triangles/],
  "with a mesh that was welded in another way": [() => ({ fetch: weldsMore }), /welded/],
  "with edges that do not fit the mesh": [() => ({ fetch: strayEdge }), /boundary edges/],
};

for (const [name, [optionsOf, reason]] of Object.entries(FALLBACKS)) {
  test(`${name}, the daemon answers`, async (t) => {
    const { local, isReady, reasons } = await startLocal(t, await optionsOf(t));
    assert.equal(isReady, false);
    assert.equal(local.previewList({ edges: [0] }), undefined);
    const { hover, seen } = hoverOf(local);
    const { drag, counts } = dragOf(local);
    for (const edge of [0, 1, 2, 3]) {
      hover.move(overEdge(edge));
      drag.add(overEdge(edge));
    }
    await Promise.all([hover.settled(), drag.end()]);
    assert.deepEqual({ seen, counts }, { seen: [0, 3], counts: [1, 4] });
    assert.equal(reasons.length, reason ? 1 : 0);
    assert.match(reasons.join(), reason ?? /^$/);
  });
}
