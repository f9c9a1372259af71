// The archive that the daemon embeds. server/handlers/pages/web_bundle.h describes it.
import { createHash } from "node:crypto";
import { extname } from "node:path";
import { constants, gzipSync } from "node:zlib";

export interface BundledFile {
  name: string;
  bytes: Uint8Array;
}

const CONTENT_TYPES: Record<string, string | undefined> = {
  ".css": "text/css; charset=utf-8",
  ".glb": "model/gltf-binary",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".txt": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
};

function writeEntry({ name, bytes }: BundledFile): Uint8Array[] {
  const type = CONTENT_TYPES[extname(name)];
  if (type === undefined) {
    throw new Error(`server/web/bundler/archive.ts has no content type for ${name}`);
  }
  const packed = gzipSync(bytes, { level: constants.Z_BEST_COMPRESSION });
  const hash = createHash("sha256").update(bytes).digest("hex");
  const fields = [name, type, hash, bytes.length, packed.length];
  return [Buffer.from(`${fields.join("\0")}\0`), bytes, packed];
}

export function writeArchive(files: BundledFile[]): Buffer {
  return Buffer.concat(files.flatMap(writeEntry));
}
