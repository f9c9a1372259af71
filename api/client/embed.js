// Puts the module for local picking into dist/: as a file, and inside a script, which any bundler
// and Node can import without being told about WebAssembly. PICKING_WASM overrides its place.
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const here = (path) => new URL(path, import.meta.url);
const source = process.env.PICKING_WASM ?? here("../../build/wasm/picking.wasm");

function scriptOf(bytes) {
  const notices = readFileSync(here("wasm/NOTICES.txt"), "utf8");
  return `/*! ${notices}*/
const text = atob("${bytes.toString("base64")}");
const bytes = new Uint8Array(text.length);
for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
export default bytes;
`;
}

if (existsSync(source)) {
  const bytes = readFileSync(source);
  writeFileSync(here("dist/picking.wasm"), bytes);
  writeFileSync(here("dist/wasm.js"), scriptOf(bytes));
} else {
  console.warn("Going on without the module for local picking; 'make client-package' adds it.");
  writeFileSync(here("dist/wasm.js"), "export default undefined;\n");
}
writeFileSync(
  here("dist/wasm.d.ts"),
  `/** For \`Selvage.local\`. Undefined if the package was built without the module. */
declare const wasm: Uint8Array | undefined;
export default wasm;
`,
);
