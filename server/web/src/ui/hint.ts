// The line that says what to do next.

import { isFlat, meshBox } from "../geometry.ts";
import { seamTitle } from "../names.ts";
import { type Result, state, unplacedPieces, update, waitingList } from "../state.ts";
import { takeWholeOutline } from "../tools/borders.ts";
import { act } from "../work/actions.ts";
import { useMannequin } from "../work/body.ts";
import { canDrape, drape, goTo } from "../work/draping.ts";
import { type GuideStep, isSample, isSampleSewn, nextPlace, nextStep } from "../work/guide.ts";
import { selectPiece } from "../work/pieces.ts";
import { finishSample } from "../work/sample.ts";
import {
  deleteBorders,
  seamsOn,
  selectSeam,
  sewTouchingPieces,
  unreachableShare,
} from "../work/seams.ts";
import { abortCalls } from "../work/server.ts";
import {
  cracks,
  faults,
  misplacedPiece,
  type Remark,
  remarkOn,
  resultConcerns,
  strandedPieces,
  strays,
  unsewn,
} from "./concerns.ts";
import { button, byId, fill } from "./dom.ts";
import { count } from "./format.ts";
import type { Offer } from "./notices.ts";

const CANCEL: Offer = { text: "Cancel", act: cancel };
const FINISH: Offer = { text: "Finish it for me", act: finishSample };
const DRAPE: Offer = { text: "Drape it", act: () => act(drape) };
const TO_SEAMS: Offer = { text: "Back to the seams", act: () => goTo("sew") };

/** The button outlasts a hint that has the same words on it, so it looks up what it does. */
let offered: Offer | undefined;

/** Gives up what is half done. */
export function cancel(): void {
  const waiting = state.step === "sew" && waitingList();
  if (state.task) {
    abortCalls();
  } else if (state.extending || state.firstEnd) {
    update({ extending: null, firstEnd: null });
  } else if (waiting) {
    deleteBorders([waiting]);
  } else {
    update({ selectedPiece: null, selectedSeam: null });
  }
}

function guideHint({ title, stage }: GuideStep): Remark {
  if (stage === "rest") {
    return ["The sleeve goes into both halves of the armhole. Click the other half.", FINISH];
  }
  if (stage === "second") {
    return ["Now click the border that it is sewn to. The ring marks it.", FINISH];
  }
  return state.seams.size === 0
    ? [
        "This is a T-shirt’s pattern. Click the border in the ring to start sewing, or see it worn at once.",
        { text: "Dress the mannequin", act: finishSample },
      ]
    : [`${count(state.seams.size, "seam")} made. Next is the ${title}: click the ring.`, FINISH];
}

/** While a seam is half made. */
function begunHint(): Remark | undefined {
  const how = state.tool === "ends" ? "Click the two ends of" : "Click, or drag along,";
  const step = nextStep();
  if (state.firstEnd) {
    return ["Now click where it ends.", { text: "Take the whole outline", act: takeWholeOutline }];
  }
  if (state.extending) {
    const { seam, side } = state.extending;
    const where = `side ${side.toUpperCase()} of “${seamTitle(seam)}”`;
    return [`${how} the border to add to ${where}.`, CANCEL];
  }
  if (step && step.stage !== "first") {
    return guideHint(step);
  }
  return waitingList() ? [`${how} the border that A is sewn to.`, CANCEL] : undefined;
}

function selectedSeamHint(): Remark | undefined {
  const name = state.selectedSeam ?? "";
  const seam = state.seams.get(name);
  if (!seam) {
    return undefined;
  }
  return seam.warnings.length > 0
    ? remarkOn(name, seam, seam.warnings[0])
    : [
        `The arrows point to the ends of “${seamTitle(name)}” that meet. Pick the next two borders.`,
      ];
}

function summaryHint(): Remark {
  const uneven = [...state.seams].find(([, { warnings }]) => warnings.length > 0)?.[0];
  const made = `${count(state.seams.size, "seam")} made.`;
  if (state.seams.size === 0) {
    const how = state.tool === "ends" ? "Click the two ends of" : "Click, or drag along,";
    return [`${how} a border to start a seam.`];
  }
  if (uneven) {
    const offer = { text: "Show it", act: () => selectSeam(uneven) };
    return [`${made} The sides of “${seamTitle(uneven)}” do not match.`, offer];
  }
  const [stranded] = strandedPieces();
  return [`${made} ${stranded?.[0] ?? "Pick two more borders, or go on to the body."}`];
}

function sewingHint(): Remark {
  if (![...state.pieces.values()].some(({ shape }) => shape.loops.length > 0)) {
    return ["A closed surface has no border to sew. If it is a body, choose it in the step Place."];
  }
  const step = nextStep();
  const lead = begunHint() ?? [...faults(), ...cracks(), ...strays()][0];
  if (lead) {
    return lead;
  }
  if (state.touching > 0) {
    const offer = { text: "Sew them", act: sewTouchingPieces };
    return [`The pieces touch along ${count(state.touching, "seam")}.`, offer];
  }
  if (step) {
    return guideHint(step);
  }
  const isSound = [...state.seams.values()].every(({ warnings }) => warnings.length === 0);
  if (isSampleSewn() && isSound) {
    const offer = { text: "Place it", act: () => goTo("place") };
    return canDrape()
      ? ["The T-shirt has all its seams, and its place on the body.", DRAPE]
      : ["The T-shirt has all its seams. Now set its pieces round the body.", offer];
  }
  return selectedSeamHint() ?? summaryHint();
}

function selectedPieceHint(name: string): Remark {
  const [misplaced] = misplacedPiece();
  if (misplaced && unreachableShare(name) > 0) {
    const leave = { text: "Leave it", act: () => selectPiece(unplacedPieces()[0] ?? null) };
    return [misplaced[0], leave];
  }
  const isPlaced = state.pieces.get(name)?.placed;
  const done = isPlaced ? { text: "Done", act: () => selectPiece(null) } : undefined;
  const partners = [...state.pieces].filter(([other, { placed }]) => placed && other !== name);
  const meets = partners.some(([other]) => [...seamsOn(other)].some((it) => seamsOn(name).has(it)));
  const cue = meets ? " It is sewn to the blue borders." : "";
  return [`Click the body where the middle of “${name}” goes, or drag to look round.${cue}`, done];
}

function placingHint(): Remark {
  const name = state.selectedPiece;
  const [unplaced] = unplacedPieces();
  const place = nextPlace();
  if (!state.body) {
    const offer = { text: "Use the mannequin", act: useMannequin };
    return ["Without a body, the garment is closed and filled out to show its shape.", offer];
  }
  if (place) {
    return [`Click the ring on ${place.words} to set “${name}” there.`, FINISH];
  }
  if (name) {
    return selectedPieceHint(name);
  }
  if (unplaced) {
    const offer = { text: "Place it", act: () => selectPiece(unplaced) };
    return [`“${unplaced}” has no place on the body yet.`, offer];
  }
  const ready = "Every piece has its place. The threads should be short, and pass round the body.";
  return faults()[0] ?? misplacedPiece()[0] ?? unsewn()[0] ?? [ready];
}

function resultHint({ warnings, maps, shape }: Result): Remark {
  const { components } = shape.record.topology;
  const made = maps ? "Draped" : "Joined";
  if (components > 1) {
    return [`${made}, but still in ${components} parts that no seam joins.`, TO_SEAMS];
  }
  if (warnings.length > 0) {
    return [`${made}, but with ${count(resultConcerns().length || 1, "thing")} to check.`];
  }
  if (!maps && isFlat(meshBox(shape.record))) {
    return ["Joined, but it lies flat. Place the pieces, or drape them, to give it a shape."];
  }
  const openings = count(shape.loops.length, "opening");
  const [text, offer] = unsewn()[0] ?? ["Drag to look round it, or download it."];
  return [`${made}, with ${openings}. ${text}`, offer];
}

function wearingHint(): Remark {
  const [fault] = [...faults(), ...misplacedPiece()];
  if (fault) {
    return fault;
  }
  if (state.result) {
    return resultHint(state.result);
  }
  if (canDrape()) {
    return ["Drape the garment to see how it hangs.", DRAPE];
  }
  const offer = isSample() ? FINISH : { text: "Place them", act: () => goTo("place") };
  return ["The pieces need their places on the body first.", offer];
}

function currentHint(): Remark {
  if (state.link === "down") {
    return ["The server does not answer, so your last step may not be saved. Trying again…"];
  }
  if (state.link === "slow") {
    return [
      "Waiting for the server. Your last step is not saved yet.",
      state.task ? CANCEL : undefined,
    ];
  }
  if (state.task) {
    return [state.task.text, CANCEL];
  }
  if (state.pieces.size === 0) {
    const offer = { text: "Choose files", act: () => byId("piece-files").click() };
    return ["Drop a DXF or SVG pattern here, or meshes of your pieces.", offer];
  }
  if (state.tool === "move" || state.tool === "turn") {
    const offer = { text: "Done", act: () => update({ tool: "pick" }) };
    return [`Drag a piece to ${state.tool} it.`, offer];
  }
  return { sew: sewingHint, place: placingHint, wear: wearingHint }[state.step]();
}

export function showHint([text, offer]: Remark = currentHint()): void {
  // Setting the same text again would make a screen reader repeat it.
  if (byId("hint").textContent !== text) {
    byId("hint").textContent = text;
  }
  const isDoubtful = state.step === "wear" && state.result?.warnings.length;
  const isFault = [...faults(), ...misplacedPiece()].some(([it]) => it === text);
  const isWarning = state.link !== "up" || isDoubtful || isFault;
  byId("lead").classList.toggle("alarmed", Boolean(isWarning));
  const className = offer?.act === finishSample && state.seams.size === 0 ? "primary" : "";
  offered = offer;
  fill(byId("hint-action"), offer && button(offer.text, () => offered?.act(), { className }));

  const bar = byId<HTMLProgressElement>("progress");
  bar.hidden = !state.task;
  if (state.task?.share == null) {
    bar.removeAttribute("value");
  } else {
    bar.value = state.task.share;
  }
}
