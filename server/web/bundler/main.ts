// Bundles the pages, and writes them to stdout as one archive. Runs in server/web.
import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { build } from "esbuild";
import { type BundledFile, writeArchive } from "./archive.ts";
import { collectNotices } from "./notices.ts";

const CLIENT = "../../api/client";
// A build without the WebAssembly tools lacks this, and its page asks the daemon for each pick.
const PICKING_MODULE = "../../build/wasm/picking.wasm";
const PAGES = [
  { name: "workbench", folder: "src" },
  { name: "docs", folder: "docs" },
];

// A page's source names its neighbours. Relative addresses work under a proxy's path prefix too.
function linkPage(name: string, folder: string): BundledFile {
  const html = readFileSync(`${folder}/index.html`, "utf8")
    .replace('"main.ts"', `"assets/${name}.js"`)
    .replace('"style.css"', `"assets/${name}.css"`)
    .replace("</head>", '  <link rel="icon" href="assets/favicon.svg" />\n  </head>');
  for (const asset of [`${name}.js`, `${name}.css`]) {
    if (!html.includes(`"assets/${asset}"`)) {
      throw new Error(`server/web/${folder}/index.html must refer to "main.ts" and "style.css"`);
    }
  }
  return { name: `${name}.html`, bytes: Buffer.from(html) };
}

// An alias is resolved from here, so nothing needs to be installed in the client's folder.
function clientAliases(): Record<string, string> {
  const { dependencies } = JSON.parse(readFileSync(`${CLIENT}/package.json`, "utf8"));
  const packages = Object.keys(dependencies).map((name) => [name, name]);
  return { ...Object.fromEntries(packages), "selvage-client": `${CLIENT}/src/index.ts` };
}

const hasPicking = existsSync(PICKING_MODULE);
const { outputFiles, metafile } = await build({
  entryPoints: PAGES.flatMap(({ name, folder }) => [
    { in: `${folder}/main.ts`, out: name },
    { in: `${folder}/style.css`, out: name },
  ]),
  alias: clientAliases(),
  loader: { ".dxf": "text", ".glb": "file", ".svg": "dataurl" },
  assetNames: "[name]",
  publicPath: "assets",
  define: { HAS_PICKING_MODULE: String(hasPicking) },
  banner: { js: "/* Licences: licenses.txt */", css: "/* Licences: licenses.txt */" },
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  outdir: "assets",
  write: false,
  metafile: true,
  logLevel: "warning",
});

const notices = [
  collectNotices(Object.keys(metafile.inputs)),
  ...(hasPicking ? [readFileSync(`${CLIENT}/wasm/NOTICES.txt`, "utf8")] : []),
];
const files = [
  ...PAGES.map(({ name, folder }) => linkPage(name, folder)),
  ...outputFiles.map(({ path, contents }) => ({ name: basename(path), bytes: contents })),
  ...(hasPicking ? [{ name: "picking.wasm", bytes: readFileSync(PICKING_MODULE) }] : []),
  { name: "licenses.txt", bytes: Buffer.from(notices.join("\n")) },
];
process.stdout.write(writeArchive(files));
