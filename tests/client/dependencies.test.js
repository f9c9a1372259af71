// The workbench bundles the client's source with packages of its own, so it lists them again.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

function lockedPackages(folder) {
  const lock = new URL(`../../${folder}/package-lock.json`, import.meta.url);
  return JSON.parse(readFileSync(lock, "utf8")).packages;
}

test("the workbench bundles the versions that the client is tested with", () => {
  const client = lockedPackages("api/client");
  const web = lockedPackages("server/web");
  const names = Object.keys(client[""].dependencies);
  assert.notEqual(names.length, 0);
  for (const name of names) {
    const { version } = client[`node_modules/${name}`];
    const fix = `server/web/package.json must have ${name} at ${version}`;
    assert.equal(web[""].dependencies[name], version, fix);
  }
});
