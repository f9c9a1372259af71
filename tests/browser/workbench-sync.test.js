// The page and the server never disagree in silence, and no work is forgotten.
import assert from "node:assert/strict";
import { test } from "node:test";
import { atEnd } from "./support/cleanup.js";
import { startDaemon } from "./support/daemon.js";
import { square, warningsOf } from "./support/garments.js";
import { assertNear, example, openWorkbench, Workbench } from "./support/workbench.js";

const KEY = "a-key-that-is-long-enough-for-the-daemon";
const OTHER_KEY = "the-key-of-another-tenant-of-the-daemon";

const seamRows = (bench) => bench.page.locator(".card:has(.tag)").count();

async function sewBySample(bench, seams) {
  for (let click = 0; click < 2 * seams; click++) await bench.clickRing();
}

async function giveKey(bench, key) {
  await bench.page.getByLabel("Key", { exact: true }).fill(key);
  await bench.answer("Use this key");
}

test("a stopped daemon is named, clicks are not saved up, and an upload is cancelled", async (t) => {
  const bench = await openWorkbench(t);
  const { page, daemon } = bench;
  const [from, to] = [await bench.on("FRONT", 0, 20), await bench.on("FRONT", 0, 10)];
  const hem = await bench.on("BACK", 40, 0);
  const before = await bench.session();
  atEnd(t, () => daemon.signal("SIGCONT"));
  await bench.press("Move");

  daemon.signal("SIGSTOP");
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to);
  await page.mouse.up();
  await page.keyboard.press("1");
  await page.mouse.click(...hem);
  await page.getByText("not saved yet").waitFor();
  await page.mouse.click(...hem);
  await page.getByText("The server does not answer").waitFor();
  daemon.signal("SIGCONT");
  await bench.idle();
  const after = await bench.session();
  assert.deepEqual(after.lists, {});
  const isSaved = after.revision > before.revision;
  assert.match(await bench.notices(), isSaved ? /was saved/ : /did not go through/);
  assertNear(
    (await bench.centreOf(".marker.name", "FRONT"))[1],
    (await bench.on("FRONT", 0, 34))[1],
    1,
  );

  const sent = new Promise((resolve) => page.route(/\/import/, resolve));
  const dropped = bench.drop({ "patch.obj": square(10) });
  await sent;
  await bench.press("Cancel");
  await dropped;
  assert.deepEqual([await bench.session(), await bench.notices()], [after, ""]);
});

test("after a lost answer the page shows what the server has, as one undo step", async (t) => {
  const bench = await openWorkbench(t);
  const { page } = bench;
  await sewBySample(bench, 2);
  const loseAnswer = (route) => route.fetch().then(() => route.abort());
  await page.route(/\/(edit|undo)\?/, loseAnswer);

  await bench.press("Flip");
  assert.match(await bench.hint(), /twisted/);
  assert.match(await bench.notices(), /was saved/);
  await bench.press("Undo");
  assert.doesNotMatch(await bench.hint(), /twisted/);
  const before = await bench.session();
  await bench.openRow("BACK");
  await bench.press("Remove piece");
  const removed = await bench.session();
  assert.deepEqual([removed.seams, removed.lists, await seamRows(bench)], [{}, {}, 0]);
  assert.equal(removed.revision, before.revision + 1);

  await page.unrouteAll();
  await page.route(/\/undo\?/, (route) => route.abort(), { times: 1 });
  await bench.press("Undo");
  await page.mouse.move(...(await bench.on("FRONT", 0, 0)));
  assert.match(await bench.notices(), /did not go through/);
  await bench.press("Undo");
  assert.deepEqual([await seamRows(bench), await bench.notices()], [2, ""]);

  await page.route(/\/find_seams/, (route) => route.abort(), { times: 1 });
  await bench.openRow("SLEEVE");
  await bench.press("Left 90°");
  assert.match(await bench.notices(), /was saved/, "only the request after the edit was lost");

  await bench.daemon.api("DELETE", `/v1/sessions/${before.id}/seams/2:%20right%20side`);
  await bench.openRow("right side");
  await bench.press("Flip");
  assert.match(await bench.notices(), /changed in another window/);
  assert.equal(await seamRows(bench), 1);

  // The first import is the trial. Playwright cannot read a file that is being sent.
  const postData = example("t-shirt.dxf");
  let imports = 0;
  await page.route(/\/import/, (route) =>
    ++imports === 1 ? route.continue() : route.fetch({ postData }).then(() => route.abort()),
  );
  await bench.drop({ "mine.dxf": postData }, /^Start a new garment/);
  assert.match(await bench.notices(), /was saved/);
  assert.equal(await bench.button("M").getAttribute("aria-pressed"), "true", "it has its sizes");
});

test("another tenant's key forgets nothing, and a wrong key is called wrong", async (t) => {
  const daemon = await startDaemon(t, { key: KEY, otherKeys: [OTHER_KEY] });
  const bench = await openWorkbench(t, { daemon });
  const refusal = bench.page.getByText("did not accept that key");
  assert.ok(await refusal.isHidden());
  await giveKey(bench, KEY);
  await sewBySample(bench, 1);

  await bench.chooseFromMenu("Use another key");
  await giveKey(bench, OTHER_KEY);
  assert.match(await bench.notices(), /not on this server under this key/);
  assert.equal(await seamRows(bench), 0);
  await bench.chooseFromMenu("Use another key");
  await giveKey(bench, KEY);
  assert.equal(await seamRows(bench), 1);

  const revoke = (route) => route.continue({ headers: { Authorization: "Bearer revoked" } });
  await bench.page.route(/\/edit\?/, revoke, { times: 1 });
  await bench.clickRing();
  assert.ok(await refusal.isVisible());
  await giveKey(bench, "a-wrong-key");
  assert.ok(await refusal.isVisible());
  await giveKey(bench, KEY);
  await sewBySample(bench, 1);
  assert.equal(Object.keys((await bench.session()).seams).length, 2);
});

test("a garment that is left stays under Recent, and its file needs no edge ids", async (t) => {
  const daemon = await startDaemon(t);
  const first = await openWorkbench(t, { otherOrigins: [daemon.url] });
  await sewBySample(first, 2);
  await first.drop({ "patch.obj": square(10) }, /^Centimetres/);
  const before = await first.session();
  const saved = JSON.parse(await first.download(() => first.chooseFromMenu("Save to a file")));
  assert.deepEqual(await first.session(), before, "saving clears nothing");
  await first.chooseFromMenu("Start an empty table");
  assert.deepEqual((await first.session()).panels, {});
  await first.reload();
  await first.chooseFromMenu(/^Sample T-shirt/);
  assert.deepEqual(await first.session(), before);

  await first.page.goto(daemon.url);
  const second = new Workbench(daemon, first);
  await second.idle();
  await second.drop({ "cut.json": JSON.stringify(saved).slice(0, 500) });
  assert.match(await second.notices(), /cut\.json is damaged/);
  for (const list of Object.values(saved.session.lists)) list.first_edge += 7;
  await second.drop({ "shirt.selvage.json": JSON.stringify(saved) });
  const after = await second.session();
  const starts = ({ lists }) => Object.values(lists).map((list) => [list.first_edge, list.count]);
  assert.deepEqual([starts(after), warningsOf(after)], [starts(before), []]);
  assert.equal((await second.meshOf("patch")).area, 100);
  await second.press("L");
  assert.equal(await seamRows(second), 2);
  assertNear((await second.meshOf("FRONT")).bounds.max[0], 28, 1e-6);
  assert.deepEqual(first.problems, []);
});

test("the session and the saved file of release 0.1.0 open, and tabs follow each other", async (t) => {
  const first = await openWorkbench(t);
  const { page, daemon } = first;
  const { id: mesh } = await daemon.api("POST", "/v1/meshes", square(300));
  const session = {
    panels: { tube: { mesh } },
    lists: { a: { first_edge: 1, count: 1 }, b: { first_edge: 3, count: 1 } },
    seams: { side: { a: ["a"], b: ["b"], flip: true } },
  };
  const { id } = await daemon.api("POST", "/v1/sessions", session);
  await page.evaluate((old) => {
    localStorage.clear();
    localStorage["selvage:/:session"] = JSON.stringify({ id: old, revision: 1 });
  }, id);
  await first.reload();
  assert.equal((await first.session()).id, id);
  await first.press("Place");
  await first.press("Use the mannequin");
  await first.answer("Millimetres 30 cm");
  assertNear((await first.session()).body.transform[0], 10, 1e-9);

  const geometry = await daemon.api("GET", `/v1/meshes/${mesh}/export`);
  const file = {
    format: "selvage-workbench-1",
    session,
    meshes: { [mesh]: { weld: "exact", geometry } },
  };
  await first.drop({ "old.json": JSON.stringify(file) });
  const second = new Workbench(daemon, { ...first, page: await first.context.newPage() });
  await second.page.goto(daemon.url);
  await second.openRow("side");
  await second.press("Unpick");
  await page.getByText("None yet. Two borders make a seam.").waitFor();
  assert.deepEqual(first.problems, []);
});
