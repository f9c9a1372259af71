// Packs the client, installs it in an empty folder, and uses it there as the docs say.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { openPage } from "../browser/support/browser.js";
import { startDaemon } from "../browser/support/daemon.js";
import { startServer } from "../browser/support/servers.js";
import { Grid } from "../soak/grid.js";

const ROOT = fileURLToPath(new URL("../../", import.meta.url));
const CLIENT = join(ROOT, "api/client");

// What the examples of docs/client.md take from the page around them.
const PAGE_GLOBALS = `
declare const camera: import("three").PerspectiveCamera, marker: import("three").Mesh;
declare const canvas: HTMLCanvasElement, bar: HTMLProgressElement, file: File, bodyFile: File;
declare const url: string, id: string, token: string, signal: AbortSignal;
declare function drawCloth(progress: number, vertices?: number[][]): void;
declare function drawLine(points: number[][]): void;
declare function showError(error: unknown): void;
`;

const PICKING_PROGRAM = `
import { Selvage } from "selvage-client";
import wasm from "selvage-client/wasm";

export async function pickLocally(url, file) {
  const selvage = new Selvage(url);
  const session = await selvage.createSession({ mesh: (await selvage.meshes.upload(file)).id });
  const local = selvage.local(session.id, { wasm });
  await local.ready();
  return local.pick({ point: [2.5, 0, 0] }).snap.edge.id;
}
`;

process.env.PICKING_WASM = join(ROOT, "build/wasm/picking.wasm");

async function run(cwd, program, ...parameters) {
  const { stdout } = await promisify(execFile)(program, parameters, { cwd }).catch((error) =>
    assert.fail(`${error.message}${error.stdout}`),
  );
  return stdout.trim();
}

function codeOf(page) {
  const blocks = [...fs.readFileSync(join(ROOT, page), "utf8").matchAll(/^```js\n(.*?)^```/gms)];
  assert.notEqual(blocks.length, 0, `${page} has no code`);
  return blocks.map((block) => block[1]).join("\n");
}

// From a copy without dist/, which packing must build.
async function pack(folder) {
  const filter = (path) => !["dist", "node_modules"].includes(basename(path));
  fs.cpSync(CLIENT, folder, { recursive: true, filter });
  fs.symlinkSync(join(CLIENT, "node_modules"), join(folder, "node_modules"));
  return join(folder, await run(folder, "npm", "pack", "--silent", "--ignore-scripts=false"));
}

// Opens a page that has the daemon's Content-Security-Policy, and `script` at /bundle.js.
async function openStrictPage(t, daemonUrl, script) {
  const policy = (await fetch(`${daemonUrl}/docs`)).headers.get("Content-Security-Policy");
  const headers = {
    "Content-Type": "text/html",
    "Content-Security-Policy": policy.replace("connect-src", `connect-src ${daemonUrl}`),
  };
  const origin = await startServer(t, (request, response) =>
    request.url === "/bundle.js"
      ? response.writeHead(200, { "Content-Type": "text/javascript" }).end(script)
      : response.writeHead(200, headers).end('<link rel="icon" href="data:,">'),
  );
  return openPage(t, origin, { otherOrigins: [daemonUrl] });
}

test("the packed client", async (t) => {
  const scratch = fs.mkdtempSync(join(tmpdir(), "selvage-client-"));
  t.after(() => fs.rmSync(scratch, { recursive: true }));
  const app = join(scratch, "app");
  const write = (name, text) => fs.writeFileSync(join(app, name), text);
  fs.mkdirSync(app);
  write("package.json", '{"type":"module"}');
  const archive = await pack(join(scratch, "source"));
  await run(app, "npm", "install", "--prefer-offline", "--no-audit", "--ignore-scripts", archive);

  await t.test("has the contract's version", () => {
    const { info } = JSON.parse(fs.readFileSync(join(ROOT, "api/openapi.json"), "utf8"));
    assert.equal(basename(archive), `selvage-client-${info.version}.tgz`);
  });

  await t.test("runs the README's program, which prints what its comments say", async (t) => {
    const { url } = await startDaemon(t);
    const program = codeOf("README.md");
    write("readme.js", program.replace("http://127.0.0.1:8080", url));
    const wanted = [...program.matchAll(/\/\/=> (.*)/g)].map((match) => match[1]);
    assert.equal(await run(ROOT, process.execPath, join(app, "readme.js")), wanted.join("\n"));
  });

  await t.test("picks locally in Node, and bundled by esbuild in a strict page", async (t) => {
    const { url } = await startDaemon(t);
    const { file } = new Grid(8, 4, 0);
    write("picking.js", PICKING_PROGRAM);
    const { pickLocally } = await import(join(app, "picking.js"));
    assert.equal(await pickLocally(url, file), 2);

    const esbuild = join(ROOT, "server/web/node_modules/.bin/esbuild");
    const script = await run(app, esbuild, "picking.js", "--bundle", "--format=esm");
    const { page, problems } = await openStrictPage(t, url, script);
    const inPage = async (given) => (await import("/bundle.js")).pickLocally(...given);
    assert.equal(await page.evaluate(inPage, [url, file]), 2);
    assert.deepEqual(problems, []);
  });

  await t.test("has the module as a file too", () => {
    const file = createRequire(join(app, "app.js")).resolve("selvage-client/picking.wasm");
    assert.ok(fs.readFileSync(file).equals(fs.readFileSync(process.env.PICKING_WASM)));
  });

  await t.test("type-checks with the docs' programs and with three.js's values", async () => {
    fs.symlinkSync(join(ROOT, "server/web/node_modules/@types"), join(app, "node_modules/@types"));
    const programs = {
      "readme.ts": codeOf("README.md"),
      "guide.ts": PAGE_GLOBALS + codeOf("docs/client.md"),
      "types.ts": fs.readFileSync(join(ROOT, "tests/client/types.ts")),
    };
    for (const [name, text] of Object.entries(programs)) write(name, text);
    const flags = "--noEmit --strict --skipLibCheck --module nodenext --target es2022 --types node";
    const tsc = join(CLIENT, "node_modules/.bin/tsc");
    assert.equal(await run(app, tsc, ...flags.split(" "), ...Object.keys(programs)), "");
  });
});
