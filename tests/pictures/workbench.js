// Draws the pictures of docs/workbench.md. Run `make workbench-pictures`.
import { test } from "node:test";
import { openWorkbench } from "../browser/support/workbench.js";

test("docs/workbench.png and docs/workbench-worn.jpg", async (t) => {
  const viewport = { width: 1366, height: 768 };
  const bench = await openWorkbench(t, { viewport, deviceScaleFactor: 1.5 });
  async function shoot(path) {
    await bench.page.mouse.move(0, 0);
    await bench.page.screenshot({ path, ...(path.endsWith(".jpg") && { quality: 88 }) });
  }
  await bench.press("Wear");
  await bench.press("Fine");
  await bench.press("Finish it for me");
  await shoot("docs/workbench-worn.jpg");
  await bench.press("Sew");
  await bench.openRow("right armhole");
  await shoot("docs/workbench.png");
});
