// usage: node check_shirt.js GLB
// The file must pass Khronos's validator, and hold a T-shirt as the sample mannequin wears it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import validator from "gltf-validator";
import { assertWornShirt } from "../browser/support/garments.js";

const file = readFileSync(process.argv[2]);
const { issues } = await validator.validateBytes(new Uint8Array(file));
assert.equal(issues.numErrors + issues.numWarnings, 0, JSON.stringify(issues.messages));
assertWornShirt(file);
