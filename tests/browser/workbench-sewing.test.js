// Making and correcting seams, so that a wrong garment is never called ready.
import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSleeveUpright, square, warningsOf } from "./support/garments.js";
import { assertNear, example, openWorkbench } from "./support/workbench.js";

// The sample's pattern as a user's own file, so that no guide leads.
async function openPattern(t, options) {
  const bench = await openWorkbench(t, options);
  await bench.drop({ "shirt.dxf": example("t-shirt.dxf") });
  return bench;
}

const lengths = async (bench) =>
  Object.values((await bench.session()).lists).map((it) => it.length);

test("a twist is named whatever is selected, and one press cures either kind", async (t) => {
  const bench = await openPattern(t);
  const { page } = bench;
  await bench.clickSides(["SLEEVE 2", 2], ["FRONT", 1]);
  assert.match(await bench.hint(), /^Side A of “seam 1” is [\d.]+ cm longer than B/);
  await bench.press("Add border to side B");
  await bench.clickSides(["BACK", 5]);
  assertSleeveUpright((await bench.session()).seams["seam 1"], "SLEEVE 2");

  for (const mistake of ["Flip", "Reverse border 2 of side B", "Move border 2 of side B earlier"]) {
    await bench.openRow("seam 1");
    await bench.press(mistake);
    await bench.type("Escape");
    assert.match(await bench.hint(), /“seam 1”.*(twisted|wrong order)/, mistake);
    assert.equal(await page.locator(".card .tag.faulty").count(), 1);
    await bench.press("Wear");
    assert.match(await page.locator("#sections .warning").first().textContent(), /“seam 1”/);
    await bench.press("Put it right");
    const session = await bench.session();
    assert.deepEqual(warningsOf(session), [], mistake);
    assertSleeveUpright(session.seams["seam 1"], "SLEEVE 2");
    await bench.press("Sew");
  }

  // The other sleeve, with its armhole's halves in the other order, and a piece moved far off.
  await bench.press("Move");
  await bench.drag(bench.on("BACK", 40, 20), bench.on("BACK", 100, 0));
  await bench.press("Pick border");
  await bench.clickSides(["BACK", 1], ["SLEEVE", 2]);
  await bench.press("Add a border to A");
  await bench.clickSides(["FRONT", 5]);
  assertSleeveUpright((await bench.session()).seams["seam 2"], "SLEEVE");
  assert.deepEqual(bench.problems, []);
});

test("borders end exactly on notches and on each other, and can be shortened", async (t) => {
  const bench = await openPattern(t);
  const off = async (pixel) => (await pixel).map((value) => value + 2);
  // The front's side runs up x = 26 from 0 to 42.5, and its notch is 8 cm along the armhole.
  const side = (y) => bench.on("FRONT", 26, y);
  await bench.press("Two ends");
  await bench.click(off(side(0)));
  await bench.click(side(1));
  assert.deepEqual(await lengths(bench), [], "two clicks near one corner take nothing");
  await bench.click(side(15));
  await bench.click(off(side(15)));
  await bench.click(side(30));
  const [lower, upper] = Object.values((await bench.session()).lists);
  assertNear(lower.length, 15, 0.4);
  const ends = (list) => [list.points[0][1], list.points.at(-1)[1]].sort((a, b) => a - b);
  assert.equal(ends(lower)[1], ends(upper)[0]);

  await bench.press("Pick border");
  await bench.click(side(37));
  const rest = (await lengths(bench)).at(-1);
  assertNear(lower.length + upper.length + rest, 42.5, 1e-9);
  await bench.drag(side(41), side(38), side(36));
  assertNear((await lengths(bench)).at(-1), 6, 0.6);
  await bench.press("Undo");
  assert.equal((await lengths(bench)).at(-1), rest);
  await bench.press("Cancel");

  const back = (y) => bench.on("BACK", 66, y);
  await bench.drag(back(10), back(35), back(10));
  assert.equal((await lengths(bench)).length, 2, "a drag right back leaves nothing");
  await bench.drag(back(1), back(35), back(20));
  assertNear((await lengths(bench)).at(-1), 20, 0.4);
  await bench.press("Cancel");

  const { id, marks } = await bench.meshOf("FRONT");
  const { vertices } = await bench.daemon.api("GET", `/v1/meshes/${id}/export`);
  await bench.press("Two ends");
  await bench.click(side(42.5));
  await bench.click(off(bench.on("FRONT", ...vertices[marks.notches[0]].slice(0, 2))));
  const toNotch = Object.values((await bench.session()).lists).at(-1);
  assert.deepEqual([toNotch.edges.at(-1).v2, toNotch.end_t], [marks.notches[0], 1]);

  await bench.click(bench.onSide("SLEEVE", 0));
  await bench.press("Take the whole outline");
  const session = await bench.session();
  assert.ok(Object.values(session.lists).at(-1).closed);
  assert.ok(!warningsOf(session).includes("overlap"));
  assert.deepEqual(bench.problems, []);
});

test("pieces stay on the table, files that touch keep their layout, and both fold", async (t) => {
  const bench = await openWorkbench(t);
  await bench.drop({ "left.obj": square(20) }, /^Centimetres/);
  await bench.drop({ "right.obj": square(20, 20) }, /^Centimetres/);
  assert.deepEqual(await bench.on("left", 20, 5), await bench.on("right", 20, 5));
  await bench.press("Sew them");
  assert.equal(Object.keys((await bench.session()).seams).length, 1);

  await bench.press("Move");
  await bench.drag([38, 140], [8, 150]);
  await bench.drag(bench.on("right", 30, 5), bench.on("right", 33, 7));
  const { table } = (await bench.session()).panels.right;
  assertNear(table[12], 3, 0.1);
  assertNear(table[13], 2, 0.1);
  assert.equal(table[14], 0);
  await bench.press("Turn");
  await bench.drag(bench.on("right", 36, 10), bench.on("right", 30, 16));
  assertNear((await bench.session()).panels.right.table[1], 1, 1e-9);
  await bench.type("Control+z");
  assert.deepEqual((await bench.session()).panels.right.table, table);

  await bench.press("Pick border");
  await bench.press("Fit");
  await bench.click(bench.on("left", 0, 10));
  await bench.click(bench.on("right", 40, 10));
  await bench.press("Wear");
  await bench.press("Bridge");
  assert.match(await bench.hint(), /^Joined, with 2 openings/);
  const file = String(await bench.download(() => bench.press("Download OBJ")));
  const depths = file.match(/^v .*/gm).map((line) => Number(line.split(" ")[3]));
  assert.ok(Math.max(...depths) - Math.min(...depths) > 1, "one piece is folded behind the other");
  assert.deepEqual(bench.problems, []);
});

test("the keyboard sews, renames and unpicks, and numbers stay with their seams", async (t) => {
  const bench = await openPattern(t);
  const { page } = bench;
  const rows = () => page.locator(".card:has(.tag) > button").allInnerTexts();
  const hasFocus = () => page.evaluate(() => document.activeElement !== document.body);
  const enter = async (name) => {
    await bench.button(name).focus();
    await bench.type("Enter");
  };
  await page.locator("#canvas").focus();
  await bench.type("n", "Enter", "n", "n", "Enter");
  await bench.type("2", "p", "p", "p", "p", "p", "p", "Enter", "p", "Enter");
  await bench.type("p", "Enter", "Shift+P", "Shift+P", "Enter");
  const { seams, lists } = await bench.session();
  assert.equal(lists[seams["seam 2"].b].count, 2, "Shift steps by one edge");

  await enter("Rename seam");
  await page.keyboard.type("<b>cuff");
  await bench.type("Enter");
  assert.ok(await hasFocus());
  await bench.openRow("seam 1");
  await enter("Unpick");
  assert.ok(await hasFocus());
  await bench.reload();
  assert.match((await rows()).join(), /^2\s+<b>cuff[^,]*$/);
  assert.deepEqual(Object.keys((await bench.session()).seams), ["2: <b>cuff"]);

  await bench.openRow("BACK");
  await bench.press("Rename piece");
  await page.keyboard.type("rear");
  await bench.type("Enter");
  await bench.press("S");
  const { panels } = await bench.session();
  assert.deepEqual(Object.keys(panels).sort(), ["FRONT", "SLEEVE", "SLEEVE 2", "rear"]);
  assertNear((await bench.meshOf("rear")).bounds.max[0], 64, 1e-6);
  await enter("Place on the body");
  assert.ok(await hasFocus());
  await page.locator("#canvas").focus();
  await bench.type(...Array(8).fill("ArrowUp"), "Enter");
  assert.equal((await bench.session()).panels.FRONT.placed, true);
  assert.deepEqual(bench.problems, []);
});

test("a hover asks nothing, an edit is one request, and an idle page draws no frame", async (t) => {
  const bench = await openWorkbench(t);
  const { page } = bench;
  const [hem, side] = [await bench.on("FRONT", 3, 0), await bench.on("FRONT", -26, 20)];
  await bench.clickRing();
  await bench.clickRing();
  const requests = [];
  page.on("request", (request) => requests.push(new URL(request.url()).pathname.split("/").at(-1)));
  // The module loads in the background, and until then the daemon answers.
  for (let hover = 0; hover === 0 || requests.length > 0; hover++) {
    assert.ok(hover < 50, "hovers go on asking the daemon");
    requests.length = 0;
    await page.mouse.move(0, 0);
    await page.mouse.move(hem[0], hem[1] + 6);
    await page.locator(".marker.cursor").waitFor();
  }
  assertNear((await bench.centreOf(".marker.cursor"))[1], hem[1], 1);
  await bench.click(side);
  assert.deepEqual(requests, ["edit"]);

  const framesAskedFor = await page.evaluate(async () => {
    const request = requestAnimationFrame.bind(window);
    let asked = 0;
    window.requestAnimationFrame = (draw) => {
      asked++;
      return request(draw);
    };
    for (let frame = 0; frame < 10; frame++) await new Promise(request);
    return asked;
  });
  assert.equal(framesAskedFor, 0);
  assert.deepEqual(bench.problems, []);
});

test("without the picking module the daemon picks, and a stray seam is pointed out", async (t) => {
  const bench = await openWorkbench(t);
  await bench.page.route(/picking\.wasm/, (route) => route.fulfill({ body: "no module" }));
  await bench.reload();
  await bench.drag(bench.on("FRONT", -20, 0), bench.on("FRONT", 20, 0), bench.on("FRONT", 10, 0));
  await bench.clickSides(["SLEEVE", 0]);
  assertNear((await bench.session()).seams["seam 1"].length_a, 30, 1.5);
  assert.match(await bench.hint(), /not in the T-shirt’s pattern/);
  await bench.press("Unpick it");
  assert.deepEqual((await bench.session()).lists, {});

  await bench.clickSides(["FRONT", 7], ["SLEEVE", 0], ["BACK", 7], ["SLEEVE 2", 0]);
  await bench.press("Wear");
  await bench.press("Weld");
  assert.ok(await bench.page.getByText("still lacks some of its seams").isVisible());
  const uneven = await bench.page.getByText("differ in length").allTextContents();
  assert.match(uneven.join(), /^The sides of “seam 1” and “seam 2” differ[^“]*$/);
  assert.deepEqual(bench.problems, []);
});
