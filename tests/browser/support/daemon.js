// The daemon under test: $SELVAGED, or else the release build.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { startDaemon as startProgram } from "../../soak/daemon.js";
import { atEnd } from "./cleanup.js";

const PROGRAM =
  process.env.SELVAGED ?? fileURLToPath(new URL("../../../build/selvaged", import.meta.url));

function writeKeys(t, keys) {
  const folder = mkdtempSync(join(tmpdir(), "selvage-keys-"));
  atEnd(t, () => rmSync(folder, { recursive: true }));
  const lines = keys.map((key, index) => `tester${index || ""} ${key}\n`);
  writeFileSync(join(folder, "keys"), lines.join(""), { mode: 0o600 });
  return join(folder, "keys");
}

// Runs a daemon on a free port until test `t` ends. With `key`, it asks for that key.
// Each of `otherKeys` is another tenant's.
// Gives its `url`, and `api(method, path, body)`, which returns the JSON of a successful answer.
export async function startDaemon(t, { key, otherKeys = [], flags = [] } = {}) {
  const keyFlags = key ? ["--keys", writeKeys(t, [key, ...otherKeys])] : [];
  const { url, log, stop, signal } = await startProgram([PROGRAM], [...keyFlags, ...flags]);
  atEnd(t, async () => assert.equal(await stop(), 0, log.join("\n")));

  async function api(method, path, body) {
    const answer = await fetch(url + path, {
      method,
      headers: key ? { Authorization: `Bearer ${key}` } : {},
      body: body?.constructor === Object ? JSON.stringify(body) : body,
    });
    const text = await answer.text();
    assert.ok(answer.ok, `${method} ${path}: ${answer.status} ${text}`);
    return text === "" ? undefined : JSON.parse(text);
  }
  return { url, log, stop, signal, api };
}
