// A benchmark: how far a hover and a drag trail the pointer, through a proxy that delays.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { Selvage } from "../../api/client/dist/index.js";
import wasm from "../../api/client/dist/wasm.js";
import { startDaemon } from "../browser/support/daemon.js";
import { cameraFor, loopsOf, pointAlong, rayNear, seed } from "./aim.js";
import { startProxy } from "./proxy.js";

const ROUND_TRIP_MS = 80;
const FRAME_MS = 1000 / 60;
const FRAMES = 180;
const PATTERN = new URL("../../api/examples/t-shirt.dxf", import.meta.url);

const quantile = (values, share) =>
  [...values].sort((a, b) => a - b)[Math.floor(share * (values.length - 1))];

// Each frame's pick goes on along one panel's outline, and has a cursor of its own.
async function planPointer(selvage, session) {
  seed(1);
  const [loop] = await loopsOf(selvage, session);
  const camera = cameraFor(loop);
  const edgesPerFrame = (0.75 * loop.points.length) / FRAMES;
  return Array.from({ length: FRAMES }, (_, frame) => ({
    ray: rayNear(camera, pointAlong(loop, frame * edgesPerFrame), 0),
    max_pixels: 12,
  }));
}

// A pick's lag is the time from its move until it, or a later pick, is shown.
async function measure(picks, frameOfCursor, start) {
  const movedAt = [];
  const lags = [];
  let updates = 0;
  const { move, end } = start((cursor) => {
    updates++;
    const frame = frameOfCursor.get(String(cursor.point));
    if (frame === undefined) throw new Error(`No pick has a cursor at ${cursor.point}.`);
    while (lags.length <= frame) lags.push(performance.now() - movedAt[lags.length]);
  });
  const begun = performance.now();
  for (const [frame, pick] of picks.entries()) {
    movedAt.push(performance.now());
    move(pick);
    await sleep(begun + (frame + 1) * FRAME_MS - performance.now());
  }
  const perSecond = (1000 * updates) / (performance.now() - begun);
  await end();
  return [quantile(lags, 0.5).toFixed(2), quantile(lags, 0.95).toFixed(2), perSecond.toFixed(0)];
}

const TOOLS = {
  hover: (local) => (show) => {
    const onError = (error) => {
      throw error;
    };
    const hover = local.hover({ onCursor: show, onError });
    return { move: (pick) => hover.move(pick), end: () => hover.settled() };
  },
  drag: (local, list) => (show) => {
    const drag = local.drag(list, { onPreview: ({ cursor }) => show(cursor) });
    return { move: (pick) => drag.add(pick), end: () => drag.end() };
  },
};

async function run(t) {
  const { url } = await startDaemon(t);
  const direct = new Selvage(url);
  const session = await direct.createSession();
  await session.import(readFileSync(PATTERN));
  const picks = await planPointer(direct, session);
  const frameOfCursor = new Map();
  for (const [frame, pick] of picks.entries()) {
    frameOfCursor.set(String((await session.pick(pick)).point), frame);
  }
  const oneWay = () => sleep(ROUND_TRIP_MS / 2);
  const proxy = await startProxy(t, url, { beforeRequest: oneWay, beforeAnswer: oneWay });

  console.log(`The module has ${wasm.length} bytes, and ${gzipSync(wasm).length} with gzip.\n`);
  console.log("| Tool | Computed by | Median lag, ms | 95th percentile, ms | Updates a second |");
  console.log("| --- | --- | --- | --- | --- |");
  for (const [tool, startOn] of Object.entries(TOOLS)) {
    for (const [place, source] of Object.entries({ daemon: undefined, module: wasm })) {
      const local = new Selvage(proxy).local(session.id, { wasm: source });
      if ((await local.ready()) !== Boolean(source)) throw new Error("The module did not load.");
      const figures = await measure(picks, frameOfCursor, startOn(local, place));
      console.log(`| ${[tool, place, ...figures].join(" | ")} |`);
    }
  }
}

// The servers stop as they do at the end of a test.
const endings = [];
try {
  await run({ after: (ending) => endings.push(ending) });
} finally {
  for (const ending of endings) await ending();
}
