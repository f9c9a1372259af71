// Leads through the sample. It keeps no progress of its own, but reads it from the session, so it
// follows undo, a reload, and a user who takes the seams in another order.

import type { Vector } from "selvage-client";
import { covers, sidesOf, spotOn } from "../geometry.ts";
import { type Side, type Spot, seamOf, state, waitingList } from "../state.ts";
import { bodyName, MANNEQUIN } from "./body.ts";
import { notes } from "./recent.ts";

/** A piece, and the number of the pattern's corner at which the side starts. */
export type SampleSide = [piece: string, corner: number];

interface SampleSeam {
  title: string;
  a: SampleSide;
  b: SampleSide[];
}

export interface SamplePlace {
  /** The spot of the mannequin, where it is seen from, and its name. */
  point: Vector;
  side: "front" | "back";
  words: string;
}

export interface GuideStep {
  title: string;
  stage: "first" | "second" | "rest";
  target: Spot;
  /** At the stage `rest`, the side that the target's border belongs to. */
  joins?: { seam: string; side: Side };
}

function sleeve(side: string, piece: string, front: number, back: number): SampleSeam[] {
  const armhole: SampleSide[] = [
    ["FRONT", front],
    ["BACK", back],
  ];
  return [
    { title: `${side} underarm`, a: [piece, 1], b: [[piece, 3]] },
    { title: `${side} armhole`, a: [piece, 2], b: armhole },
  ];
}

export const SAMPLE_SEAMS: SampleSeam[] = [
  { title: "left side", a: ["FRONT", 0], b: [["BACK", 6]] },
  { title: "right side", a: ["FRONT", 6], b: [["BACK", 0]] },
  { title: "left shoulder", a: ["FRONT", 2], b: [["BACK", 4]] },
  { title: "right shoulder", a: ["FRONT", 4], b: [["BACK", 2]] },
  ...sleeve("left", "SLEEVE 2", 1, 5),
  ...sleeve("right", "SLEEVE", 5, 1),
];

export const SAMPLE_PLACES = new Map<string, SamplePlace>([
  ["FRONT", { point: [0, 116, 11], side: "front", words: "the chest" }],
  ["BACK", { point: [0, 116, -11], side: "back", words: "the back" }],
  ["SLEEVE", { point: [-28, 128, 3], side: "front", words: "the right arm" }],
  ["SLEEVE 2", { point: [28, 128, 3], side: "front", words: "the left arm" }],
]);

/** Whether the table has the sample's pieces and no others, and the body is the mannequin. */
export function isSample(): boolean {
  const hasPieces = [...SAMPLE_PLACES.keys()].every((name) => state.pieces.has(name));
  const isAlone = state.pieces.size === SAMPLE_PLACES.size && notes().sources.length === 1;
  return notes().isSample && hasPieces && isAlone && bodyName() === MANNEQUIN;
}

function middleOf([name, corner]: SampleSide): Spot {
  const piece = state.pieces.get(name);
  const loop = piece?.shape.loops[0];
  const start = piece?.shape.record.marks?.corners[corner];
  const side = loop && sidesOf(loop).find(([first]) => loop.edges[first].v1 === start);
  if (!piece || !loop || !side) {
    return { piece: name, edge: -1, t: 0, point: [0, 0, 0] };
  }
  return spotOn(name, piece.table, loop, side[side.length >> 1], 0.5);
}

export function listAt(spot: Spot): string | undefined {
  return [...state.lists].find(([, list]) => covers(list, spot))?.[0];
}

function sideAt(sampleSide: SampleSide): { seam: string; side: Side } | undefined {
  const list = listAt(middleOf(sampleSide));
  const seam = list && seamOf(list);
  return seam ? { seam, side: state.seams.get(seam)?.a.includes(list) ? "a" : "b" } : undefined;
}

/** The user's seam that joins the first borders of this one. */
function seamMadeFor({ a, b }: SampleSeam): string | undefined {
  const [first, second] = [sideAt(a), b.map(sideAt).find(Boolean)];
  return first?.seam === second?.seam && first?.side !== second?.side ? first?.seam : undefined;
}

function stepOf(seam: SampleSeam): GuideStep | undefined {
  const { title, a, b } = seam;
  const waiting = waitingList();
  if (![a, ...b].some(sideAt)) {
    if (!waiting) {
      return { title, stage: "first", target: middleOf(a) };
    }
    const isWaiting = (side: SampleSide): boolean => listAt(middleOf(side)) === waiting;
    const partner = isWaiting(a) ? b[0] : b.some(isWaiting) ? a : undefined;
    return partner && { title, stage: "second", target: middleOf(partner) };
  }
  const rest = b.find((side) => !sideAt(side));
  const joins = b.map(sideAt).find(Boolean);
  return !waiting && rest && joins && seamMadeFor(seam)
    ? { title, stage: "rest", target: middleOf(rest), joins }
    : undefined;
}

/** What to click next; nothing when the sample is sewn, or the user is doing something else. */
export function nextStep(): GuideStep | undefined {
  if (!isSample() || state.tool !== "pick" || state.extending) {
    return undefined;
  }
  const steps = SAMPLE_SEAMS.flatMap((seam) => stepOf(seam) ?? []);
  return steps.find((step) => step.stage === "rest") ?? steps[0];
}

/** The next step, if a pick at `spot` follows it. */
export function guideAt(spot: Spot): GuideStep | undefined {
  const step = nextStep();
  const loop = state.pieces.get(spot.piece)?.shape.loops[0];
  const isOnSide = (side: number[]): boolean =>
    side.includes(spot.edge) && side.includes(step?.target.edge ?? -1);
  return step?.target.piece === spot.piece && loop && sidesOf(loop).some(isOnSide)
    ? step
    : undefined;
}

/** The seams on the sample that its pattern does not have. */
export function straySeams(): string[] {
  const wanted = new Set(isSample() ? SAMPLE_SEAMS.map(seamMadeFor) : state.seams.keys());
  return [...state.seams.keys()].filter((name) => !wanted.has(name));
}

export function isSampleSewn(): boolean {
  return isSample() && SAMPLE_SEAMS.every((seam) => seamMadeFor(seam) && seam.b.every(sideAt));
}

export function nextPlace(): SamplePlace | undefined {
  const isPlacing = state.step === "place" && isSample();
  const name = state.selectedPiece ?? "";
  return isPlacing && !state.pieces.get(name)?.placed ? SAMPLE_PLACES.get(name) : undefined;
}
