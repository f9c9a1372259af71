// What stands between the session and a sound garment. Every step shows these, whatever is selected.

import type { Seam, SeamWarning } from "selvage-client";
import { seamTitle } from "../names.ts";
import { listsOf, state, waitingList } from "../state.ts";
import { goTo } from "../work/draping.ts";
import { isSample, isSampleSewn, straySeams } from "../work/guide.ts";
import { closeCracks, selectPiece, weldFor } from "../work/pieces.ts";
import {
  deleteBorders,
  extendSide,
  piecesIn,
  seamsOn,
  selectSeam,
  straightenSeam,
  unreachableShare,
} from "../work/seams.ts";
import { listOf } from "./format.ts";
import type { Offer } from "./notices.ts";
import { isFaulty, placingWarning, resultWarning, seamWarning } from "./wording.ts";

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

/** Cloth can be drawn a long way to its place, and the drape has the last word. */
function isWornWell(): boolean {
  const ruinous = ["too_tight", "tangled", "fell_off"];
  const { maps, warnings = [] } = state.result ?? {};
  return Boolean(maps) && !warnings.some(({ code }) => ruinous.includes(code));
}

/** A seam has two pieces or more. The one that is being placed is blamed, or else the worst off. */
export function misplacedPiece(): Remark[] {
  const blame = (name: string): number =>
    unreachableShare(name) + Number(name === state.selectedPiece);
  const suspects = [...state.pieces.keys()].filter((name) => unreachableShare(name) > 0);
  const name = suspects.sort((a, b) => blame(a) - blame(b)).at(-1);
  const warnings = state.unreachable.filter(({ seam }) => seamsOn(name ?? "").has(seam));
  // A piece on the wrong side also has some seams that are turned round.
  const warning = warnings.find(({ code }) => code === "crosses_body") ?? warnings[0];
  if (!name || !warning || isWornWell()) {
    return [];
  }
  const act = (): void => {
    goTo("place");
    selectPiece(name);
  };
  return [[placingWarning(name, warning), { text: "Set it again", act }]];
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

/** What the garment that is showing has wrong with it, with one text for each kind. */
export function resultConcerns(): string[] {
  // The session's own faults have a twisted seam already, and no size cures a misplaced piece.
  const told = misplacedPiece().length > 0 ? ["twisted", "too_tight"] : ["twisted"];
  const warnings = (state.result?.warnings ?? []).filter(({ code }) => !told.includes(code));
  const codes = new Set(warnings.map(({ code }) => code));
  return [...codes].map((code) => resultWarning(warnings.filter((each) => each.code === code)));
}

/** The pieces that no seam joins to another. */
export function strandedPieces(): Remark[] {
  const joined = new Set(
    [...state.seams.keys()].flatMap((seam) => {
      const pieces = piecesIn(seam);
      return pieces.size > 1 ? [...pieces] : [];
    }),
  );
  const stranded = [...state.pieces.keys()].filter((name) => !joined.has(name));
  const verb = stranded.length > 1 ? "are" : "is";
  return state.pieces.size > 1 && stranded.length > 0
    ? [[`${listOf(stranded)} ${verb} not sewn to any other piece.`]]
    : [];
}

/** What shows that the sewing is not finished. */
export function unsewn(): Remark[] {
  const offer = { text: "Back to the seams", act: () => goTo("sew") };
  if (isSample() && !isSampleSewn()) {
    return [["The T-shirt still lacks some of its seams.", offer]];
  }
  return waitingList() ? [["A border is picked, but sewn to nothing.", offer]] : strandedPieces();
}
