import assert from "node:assert/strict";
import { test } from "node:test";
import { Vector3 } from "three";
import { DragError } from "../../api/client/dist/index.js";
import { Grid } from "../soak/grid.js";
import { edgeIds, startSession } from "./support.js";

const range = (count) => [...Array(count).keys()];

test("waiting picks go together and in order, 1,000 at most, as one undo step", async (t) => {
  const { session, watch } = await startSession(t, new Grid(2100, 1, 0));
  const counts = [];
  const drag = session.drag("hem", {
    fill: false,
    onUpdate: ({ list }) => counts.push(list.count),
  });
  for (const edge of range(2100)) drag.add({ edge });
  assert.deepEqual(edgeIds((await drag.end()).list), range(2100));
  assert.deepEqual(counts, [1, 1001, 2001, 2100]);
  assert.equal(watch.mostInFlight, 1);
  assert.deepEqual((await session.undo()).lists, {});
});

test("a drag resumes after a pause, fills gaps, and is an undo step of its own", async (t) => {
  const { session } = await startSession(t);
  let drag;
  await new Promise((onUpdate) => {
    drag = session.drag("hem", { onUpdate });
    drag.add({ edge: 0 });
  });
  drag.add({ edge: 3 });
  assert.deepEqual(edgeIds((await drag.end()).list), range(4));
  assert.throws(() => drag.add({ edge: 4 }), /has ended/);

  const second = session.drag("hem");
  second.add({ edge: 5 });
  await second.end();
  assert.equal((await session.undo()).lists.hem.count, 4);
  assert.equal(await session.drag("hem").end(), undefined);
});

test("a waiting pick keeps its value when the caller reuses a vector", async (t) => {
  const { session } = await startSession(t);
  const drag = session.drag("hem", { fill: false, max_distance: 0.1 });
  const point = new Vector3();
  for (const x of range(4)) drag.add({ point: point.setX(x + 0.5) });
  drag.add({ point: point.set(4.5, 0.5, 0) });
  const { outcomes } = await drag.end();
  assert.deepEqual(outcomes, ["appended", "appended", "appended", "no_boundary"]);
});

test("a failure is told at once, and hands back every unanswered pick", async (t) => {
  const { session, watch } = await startSession(t);
  let drag;
  const told = await new Promise((onError) => {
    drag = session.drag("hem", { onError });
    for (const edge of [0, 1, 999]) drag.add({ edge });
  });
  drag.add({ edge: 2 });
  await assert.rejects(drag.end(), (error) => error === told && error instanceof DragError);
  assert.equal(told.cause.pointer, "/picks/1/edge");
  assert.deepEqual(told.picks, [{ edge: 1 }, { edge: 999 }, { edge: 2 }]);
  assert.equal(watch.sent.length, 2);

  const retry = session.drag("hem", { gesture: drag.gesture });
  retry.add({ edge: 2 });
  assert.equal((await retry.end()).list.count, 3);
  assert.deepEqual((await session.undo()).lists, {});
});

test("an abort ends a drag", async (t) => {
  const { session } = await startSession(t);
  const controller = new AbortController();
  const drag = session.drag("hem", {
    signal: controller.signal,
    onUpdate: () => controller.abort(),
  });
  drag.add({ edge: 0 });
  drag.add({ edge: 1 });
  await assert.rejects(drag.end(), (error) => error.cause === controller.signal.reason);
  assert.deepEqual(edgeIds(await session.getList("hem")), [0]);
});

test("expand none leaves edges and points out of a drag and a put", async (t) => {
  const { session } = await startSession(t);
  const drag = session.drag("hem", { expand: "none" });
  drag.add({ edge: 0 });
  const { list } = await drag.end();
  assert.deepEqual([list.count, list.edges, list.points], [1, undefined, undefined]);
  assert.deepEqual(await session.putList("hem", { edges: [0] }, { expand: "none" }), list);
});
