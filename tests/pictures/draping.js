// Drapes the sample designs, and draws the pictures of docs/draping.md. Run `make draping-pictures`.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { openPage } from "../browser/support/browser.js";

const [drapeProgram, sceneScript] = process.argv.slice(2);
const COLORS = { "t-shirt": "#5b8fc0", dress: "#c8524f" };
const bytesOf = (path) => [...readFileSync(path)];

for (const [name, color] of Object.entries(COLORS)) {
  test(`docs/${name}.jpg`, async (t) => {
    const worn = `build/pictures/${name}.glb`;
    execFileSync(drapeProgram, [`api/examples/${name}.json`, worn], { stdio: "inherit" });
    const { page } = await openPage(t, "about:blank", { viewport: { width: 1400, height: 700 } });
    await page.addScriptTag({ path: sceneScript });
    const files = [bytesOf("api/examples/mannequin.glb"), bytesOf(worn)];
    await page.evaluate((values) => scene.draw(...values), [...files, color]);
    await page.screenshot({ path: `docs/${name}.jpg`, quality: 88 });
  });
}
