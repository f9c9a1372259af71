// The server's errors and warnings, in the user's words. The server's own texts are written for
// programmers, and name fields and flags that the page has no control for.

import { type PlacingWarning, type Seam, type SeamWarning, SelvageError } from "selvage-client";
import { seamNumber, seamTitle } from "../names.ts";
import type { Result } from "../state.ts";
import type { Notes } from "../work/recent.ts";
import { causeOf, hasCode } from "../work/server.ts";
import { unitOfGarment } from "../work/session.ts";
import { formatLength, listOf } from "./format.ts";

/** A failure whose message is already in the user's words. */
export class Refusal extends Error {}

const ERRORS: Partial<Record<SelvageError["code"], string>> = {
  revision_mismatch:
    "This garment was changed in another window, so your last step was not made. " +
    "You now see it as it is.",
  forbidden: "The server does not allow that with this key, or from this address.",
  not_found: "The server no longer has that. Please try again.",
  in_use: "That is still part of a seam. Unpick the seam first.",
  overlapping_seams: "Two seams use the same stretch of border. Shorten or unpick one of them.",
  nothing_to_undo: "There is nothing more to undo.",
  nothing_to_redo: "There is nothing more to redo.",
  not_contiguous: "Both ends of a border must lie on the same outline.",
  unknown_format:
    "The workbench cannot read this kind of file. It takes DXF and SVG patterns, " +
    "and OBJ, GLB, glTF, STL, PLY and OFF meshes. A body must be a mesh.",
  drape_timeout:
    "The drape took longer than this server allows. Choose less detail, and try again.",
  busy: "The server is too busy just now. Try again in a moment.",
  rate_limited: "The server is too busy just now. Try again in a moment.",
  store_full: "The server has no room left. Tell whoever runs it.",
  store_newer: "A newer version of Selvage stored this, and only that version can open it.",
  store_damaged: "The server’s copy of this is damaged. Open a saved file, if you have one.",
  internal_error: "Something went wrong in the server. Nothing has changed.",
};

/** For these the server's text has the cause, such as a piece's name or a line of the file. */
const LEADS: Partial<Record<SelvageError["code"], string>> = {
  invalid_mesh: "The mesh cannot be read",
  invalid_pattern: "The pattern cannot be read",
  too_large: "That is more than this server takes",
  cannot_sew: "A seam cannot be sewn",
};

/** Routes, flags, queries and field names, outside the user's own quoted names. */
function hasApiWords(text: string): boolean {
  return /\/v1|--\w|\w[_=]\w|\bspacing\b|\bquery\b/.test(text.replace(/"[^"]*"/g, ""));
}

function causeIn(detail: string): string | undefined {
  const [cause] = detail.split(/; |\. | (?:near |at )?\(/);
  const reworded = cause.replace(/"[^"]*"|\b(panel|list)(?=s?\b)/g, (whole, word) =>
    word ? (word === "panel" ? "piece" : "border") : whole,
  );
  return hasApiWords(cause) ? undefined : reworded.replace(/\.$/, "");
}

export function explain(error: unknown): string {
  const cause = causeOf(error);
  if (cause instanceof Refusal) {
    return cause.message;
  }
  if (!(cause instanceof SelvageError)) {
    console.error(cause);
    return "Something went wrong in this page. Your work is safe on the server.";
  }
  const lead = LEADS[cause.code] ?? "That cannot be done";
  const reason = causeIn(cause.message);
  return ERRORS[cause.code] ?? (reason ? `${lead}: ${reason}.` : `${lead}.`);
}

/** Names the file in a refusal that is about it. */
export function aboutFile<T>(file: File, call: Promise<T>): Promise<T> {
  return call.catch((error) => {
    const codes = ["unknown_format", "invalid_mesh", "invalid_pattern", "invalid_field"] as const;
    const isAboutIt = hasCode(error, ...codes, "too_large", "malformed_request");
    throw isAboutIt ? new Refusal(`${file.name}: ${explain(error)}`) : error;
  });
}

export function whyMissing({ title, expiresAt }: Notes): string {
  const garment = title ? `“${title}”` : "Your garment";
  return expiresAt && Date.parse(expiresAt) < Date.now()
    ? `${garment} has expired. If you saved it to a file, drop that here.`
    : `${garment} is not on this server under this key. It stays under Garment › Recent, ` +
        "and opens again where it was made.";
}

/** Whether the seam would tear or tangle the garment. Unequal lengths only gather it. */
export function isFaulty({ warnings }: Seam): boolean {
  return warnings.some(({ code }) => code !== "length_mismatch" && code !== "notch_mismatch");
}

export function seamWarning(name: string, seam: Seam, { code }: SeamWarning): string {
  const title = `“${seamTitle(name)}”`;
  const excess = formatLength(Math.abs(seam.length_a - seam.length_b), unitOfGarment());
  const [longer, shorter] = seam.length_a > seam.length_b ? "AB" : "BA";
  return {
    twisted: `${title} is twisted, and would tear the garment.`,
    out_of_order: `The borders of ${title} are in the wrong order, so a piece would hang upside down.`,
    overlap: `${title} shares a stretch of border with another seam. Shorten or unpick one.`,
    notch_mismatch: `The notches of ${title} do not pair up, so its sides are eased evenly.`,
    length_mismatch: `Side ${longer} of ${title} is ${excess} longer than ${shorter}, and will be gathered.`,
  }[code];
}

export function placingWarning(piece: string, { code }: PlacingWarning): string {
  return {
    crosses_body: `The seams of “${piece}” cross the body. Set it on the other side, arm or leg, or the other way up.`,
    far_apart: `“${piece}” is too high or too low for the pieces that it is sewn to.`,
    turned_round: `“${piece}” is the wrong way round for the pieces that it is sewn to. Try “Upside down” in its row.`,
  }[code];
}

/** For one or more warnings of the same code. */
export function resultWarning(warnings: Result["warnings"]): string {
  const names = warnings.flatMap((warning) => ("panels" in warning && warning.panels) || []);
  const where = names.length > 0 ? ` Look at ${listOf(names)}.` : "";
  const seamNames = warnings.flatMap(({ seam }) => seam ?? []);
  seamNames.sort((a, b) => (seamNumber(a) ?? 0) - (seamNumber(b) ?? 0));
  const seams = listOf(seamNames.map(seamTitle));
  return {
    too_tight: `It is too tight.${where} Try a larger size or jersey. If it has bunched up round the neck or the arms, set the pieces lower.`,
    fell_off: `Part of it slid off, or hangs beside the body.${where} Place it closer to where it is worn, or try a smaller size.`,
    tangled: `The cloth passes through itself.${where} Check that each seam joins the right borders, and that each piece is on its own side of the body.`,
    not_settled: "The cloth had not come to rest, so it may be sliding off or squeezed somewhere.",
    body_size:
      "The body was left out, because it is far from the pieces or of a very different size. " +
      "Choose its file again with the right unit, and place the pieces on it.",
    twisted: `The cloth is twisted at ${seams}, so it is torn or knotted there.`,
    length_mismatch: `The sides of ${seams} differ in length, so the longer is gathered.`,
    notch_mismatch: `The notches of ${seams} do not pair up, so the cloth is eased evenly.`,
    flat_triangles: "Some triangles have no area. Where borders touch, weld them instead.",
  }[warnings[0].code];
}
