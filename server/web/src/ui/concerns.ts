// What stands between the session and a sound garment. Every step shows these, whatever is selected.

import type { Seam, SeamWarning } from "selvage-client";
import { seamTitle } from "../names.ts";
import { listsOf, state } from "../state.ts";
import { straySeams } from "../work/guide.ts";
import { closeCracks, weldFor } from "../work/pieces.ts";
import { deleteBorders, extendSide, selectSeam, straightenSeam } from "../work/seams.ts";
import { listOf } from "./format.ts";
import type { Offer } from "./notices.ts";
import { isFaulty, seamWarning } from "./wording.ts";

export type Remark = [text: string, offer?: Offer | undefined];

export function remarkOn(name: string, seam: Seam, warning: SeamWarning): Remark {
  const text = seamWarning(name, seam, warning);
  if (warning.remedy) {
    return [text, { text: "Put it right", act: () => straightenSeam(name) }];
  }
  if (warning.code === "length_mismatch") {
    const shorter = seam.length_a < seam.length_b ? "a" : "b";
    const act = (): void => extendSide(name, shorter);
    return [text, { text: `Add a border to ${shorter.toUpperCase()}`, act }];
  }
  const isShown = name === state.selectedSeam;
  return [text, isShown ? undefined : { text: "Show it", act: () => selectSeam(name) }];
}

/** The seams that would ruin the garment. */
export function faults(): Remark[] {
  return [...state.seams].flatMap(([name, seam]) =>
    seam.warnings
      .filter((warning) => isFaulty({ ...seam, warnings: [warning] }))
      .map((warning) => remarkOn(name, seam, warning)),
  );
}

export function strays(): Remark[] {
  return straySeams().map((name) => {
    const seam = state.seams.get(name);
    const act = (): void => deleteBorders(seam ? listsOf(seam) : []);
    return [`“${seamTitle(name)}” is not in the T-shirt’s pattern.`, { text: "Unpick it", act }];
  });
}

export function cracks(): Remark[] {
  return [...state.pieces]
    .filter(([, piece]) => weldFor(piece))
    .map(([name]) => [
      `“${name}” has hairline cracks, which show as false borders.`,
      { text: "Close the cracks", act: () => closeCracks(name) },
    ]);
}

/** The pieces that no seam joins to another. */
export function strandedPieces(): Remark[] {
  const joined = new Set(
    [...state.seams.values()].flatMap((seam) => {
      const pieces = new Set(listsOf(seam).map((list) => state.lists.get(list)?.panel));
      return pieces.size > 1 ? [...pieces] : [];
    }),
  );
  const stranded = [...state.pieces.keys()].filter((name) => !joined.has(name));
  const verb = stranded.length > 1 ? "are" : "is";
  return state.pieces.size > 1 && stranded.length > 0
    ? [[`${listOf(stranded)} ${verb} not sewn to any other piece.`]]
    : [];
}
