import assert from "node:assert/strict";
import { test } from "node:test";
import { Selvage } from "../../api/client/dist/index.js";
import { Grid } from "../soak/grid.js";
import { assertFails, startSession } from "./support.js";

// A session on a daemon that answers with these pieces of text.
function sessionAnswering(...pieces) {
  const body = ReadableStream.from(pieces).pipeThrough(new TextEncoderStream());
  const headers = { "Content-Type": "application/x-ndjson" };
  const fetch = async () => new Response(body, { headers });
  return new Selvage("http://localhost", { fetch }).session("0".repeat(32));
}

test("a body is put and deleted", async (t) => {
  const { session } = await startSession(t);
  const { mesh } = (await session.get()).panels.main;
  const body = await session.putBody({ mesh, transform: { position: [0, 0, -1] } });
  assert.deepEqual((await session.get()).body, body);
  await session.deleteBody();
  await assertFails(() => session.deleteBody(), { code: "not_found" });
});

test("a drape reports its progress, and a repeat has none", async (t) => {
  const { session } = await startSession(t, new Grid(4, 3, 0));
  const steps = [];
  const onProgress = (step) => steps.push(step);
  const first = await session.drape({ unit: "cm", preview: true }, { onProgress });
  assert.equal(steps[0].vertices.length, first.mesh.vertex_count);
  steps.length = 0;
  assert.deepEqual(await session.drape({ unit: "cm" }, { onProgress }), first);
  assert.deepEqual(steps, []);
  await assertFails(() => session.drape(), { status: 422, pointer: "/unit" });
});

test("a signal ends a drape", async (t) => {
  const { session } = await startSession(t, new Grid(60, 60, 0));
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  await assert.rejects(session.drape({ unit: "cm" }, options), { name: "AbortError" });
});

test("a problem in the last line is thrown with its own status", async () => {
  const session = sessionAnswering(
    '{"progress":0,"pha',
    'se":"closing"}\n{"status":422,"code":"drape_timeout",',
    '"detail":"too slow"}\n',
  );
  await assertFails(session.drape(), { code: "drape_timeout", status: 422, message: "too slow" });
});

test("an answer that breaks off is a network error", async () => {
  const session = sessionAnswering('{"progress":0,"phase":"closing"}\n{"mesh":');
  await assertFails(session.drape(), { code: "network_error" });
});
