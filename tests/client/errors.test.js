import assert from "node:assert/strict";
import { test } from "node:test";
import { Selvage } from "../../api/client/dist/index.js";
import { startServer } from "../browser/support/servers.js";
import { assertFails, startSession } from "./support.js";

async function listFrom(t, handler, options) {
  return new Selvage(await startServer(t, handler)).meshes.list(options);
}

const answer = (status, headers, body) => (_, response) =>
  response.writeHead(status, headers).end(body);

test("a refusal names its cause and its place", async (t) => {
  const { selvage, session } = await startSession(t);
  await assertFails(session.pick({ ray: { origin: [0, 0, 1], direction: [0, 0] } }), {
    code: "invalid_field",
    status: 422,
    pointer: "/ray/direction",
    requestId: /./,
  });
  await assertFails(selvage.meshes.upload("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n"), {
    code: "invalid_mesh",
    line: 4,
    message: /9/,
  });
  await assertFails(selvage.api.POST("/v1/segment/project", { body: {} }), { status: 422 });
});

test("Retry-After is read as seconds or as a date", async (t) => {
  const busy = JSON.stringify({ code: "busy", detail: "Try again." });
  const waits = { 7: 7, "Wed, 21 Oct 2015 07:28:00 GMT": 0, soon: undefined };
  for (const [header, retryAfter] of Object.entries(waits)) {
    const call = listFrom(t, answer(503, { "Retry-After": header }, busy));
    await assertFails(call, { code: "busy", status: 503, message: "Try again.", retryAfter });
  }
});

test("an answer from something else is an unexpected response", async (t) => {
  const code = "unexpected_response";
  const html = { "Content-Type": "text/html" };
  await assertFails(listFrom(t, answer(502, html, "<h1>")), { code, status: 502, cause: "<h1>" });
  await assertFails(listFrom(t, answer(500, {}, "null")), { code, status: 500 });
  await assertFails(listFrom(t, answer(403, {}, '{"code":7}')), { code, status: 403 });
  await assertFails(listFrom(t, answer(200, html, "<h1>")), { code, status: 200 });
  await assertFails(listFrom(t, answer(200, {}, "hello")), { code });
  await assertFails(listFrom(t, answer(200, {}, "")), { code });
});

test("no answer, or half of one, is a network error", async (t) => {
  const wanted = { code: "network_error", status: 0, message: /127\.0\.0\.1/ };
  const hangUp = (request) => request.socket.destroy();
  const breakOff = (request, response) =>
    response.writeHead(200, { "Content-Length": 99 }).write("{", () => hangUp(request));
  await assertFails(listFrom(t, hangUp), wanted);
  await assertFails(listFrom(t, breakOff), wanted);
});

test("an aborted call throws the signal's reason", async (t) => {
  const controller = new AbortController();
  const reason = new Error("The user left.");
  const call = listFrom(t, () => controller.abort(reason), { signal: controller.signal });
  await assert.rejects(call, (error) => error === reason);
});

test("a daemon that stays silent ends calls and uploads with a timeout", async (t) => {
  const selvage = new Selvage(await startServer(t, () => {}), { timeout: 20 });
  await assertFails(selvage.session("s").undo(), { code: "timeout", status: 0 });
  await assertFails(selvage.meshes.upload("v 0 0 0", { hashFirst: false }), { code: "timeout" });
  assert.throws(() => new Selvage("http://127.0.0.1", { timeout: 0 }), RangeError);
});

test("a signal ends an upload with its own reason, also under a timeout", async (t) => {
  const cancel = new AbortController();
  const url = await startServer(t, () => cancel.abort(new Error("cancelled")));
  const session = new Selvage(url, { timeout: 60_000 }).session("s");
  await assert.rejects(session.import("v 0 0 0", { signal: cancel.signal }), /cancelled/);
});

test("an answer that stalls midway times out, and a whole one does not", async (t) => {
  const stalled = (_, response) => response.writeHead(200).write('{"meshes":');
  const slow = new Selvage(await startServer(t, stalled), { timeout: 100 });
  await assertFails(slow.meshes.list(), { code: "timeout" });
  const url = await startServer(t, answer(200, {}, '{"meshes":[]}'));
  assert.deepEqual(await new Selvage(url, { timeout: 60_000 }).meshes.list(), { meshes: [] });
});
