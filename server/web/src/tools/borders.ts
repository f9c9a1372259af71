// The tools that make borders: a click, a drag, and two free ends.

import type { Cursor, GatherResult, ListInput, Vector } from "selvage-client";
import { vector } from "../geometry.ts";
import { type Spot, seamOf, state, update } from "../state.ts";
import { notify } from "../ui/notices.ts";
import type { Stage } from "../view/stage.ts";
import { act } from "../work/actions.ts";
import { listAt, nextStep } from "../work/guide.ts";
import { deletionOf, newListName, selectSeam, takeBorder } from "../work/seams.ts";
import { abortable } from "../work/server.ts";
import { edit, localTable, refresh } from "../work/session.ts";
import { aim, pick, placeOf, spotOf } from "./aim.ts";
import type { Press } from "./press.ts";

/** In pixels. A drag that ends within `LEAST_DRAG` of its border's other end has taken it back. */
const RING_RADIUS = 20;
const LEAST_DRAG = 3;

/** The border that a click at the spot would make with the tool in hand. */
export function borderAt(spot: Spot): ListInput | undefined {
  const { firstEnd, tool } = state;
  const panel = spot.piece;
  if (tool === "pick") {
    return listAt(spot) ? undefined : { panel, side_at: placeOf(spot), free: true };
  }
  return firstEnd?.piece === panel && firstEnd.point.join() !== spot.point.join()
    ? { panel, from: placeOf(firstEnd), to: placeOf(spot), free: true }
    : undefined;
}

/** Takes the free part of the side, or selects the seam that is there already. */
async function clickSide(spot: Spot): Promise<void> {
  const under = listAt(spot);
  const seam = under && seamOf(under);
  if (seam) {
    selectSeam(seam);
  } else {
    await takeBorder(under ?? newListName(), spot, borderAt(spot));
  }
}

async function clickEnd(spot: Spot): Promise<void> {
  const border = borderAt(spot);
  if (border) {
    await takeBorder(newListName(), spot, border);
  } else if (state.firstEnd?.piece === spot.piece) {
    notify("info", "That is where the border starts. Click where it ends.");
  } else {
    update({ firstEnd: spot });
  }
}

export function clickBorder(spot: Spot): Promise<void> {
  return state.tool === "ends" ? clickEnd(spot) : clickSide(spot);
}

export function takeWholeOutline(): void {
  act(async () => {
    const spot = state.firstEnd;
    if (spot) {
      await takeBorder(newListName(), spot, { panel: spot.piece, loop_from: placeOf(spot) });
    }
  });
}

/** A finger cannot tell close borders apart, so a tap on the guide's ring means its border. */
function tappedRing(stage: Stage, { down }: Press): Spot | undefined {
  const target = nextStep()?.target;
  const ring = target && stage.project(vector(target.point));
  if (!ring || down.pointerType !== "touch") {
    return undefined;
  }
  const { left, top } = stage.canvas.getBoundingClientRect();
  const miss = Math.hypot(down.clientX - left - ring.x, down.clientY - top - ring.y);
  return miss <= RING_RADIUS ? target : undefined;
}

/** The end of a border that is nearer to the spot, and where its other end lies. */
function gripOn(name: string, { point }: Spot): { move: "start" | "end"; fixed: Vector } {
  const points = state.lists.get(name)?.points ?? [point];
  const [start, end] = [points[0], points[points.length - 1]];
  const distanceTo = (other: Vector): number => vector(other).distanceTo(vector(point));
  return distanceTo(start) < distanceTo(end)
    ? { move: "start", fixed: end }
    : { move: "end", fixed: start };
}

/**
 * The border whose end a drag takes hold of: the one that it starts on. Where it starts at a seam's
 * very end, its direction tells whether it shortens that border or begins the next.
 */
async function heldBorder(
  stage: Stage,
  press: Press,
  spot: Spot,
  { landmark }: Cursor,
): Promise<string | undefined> {
  const under = listAt(spot);
  if (landmark !== "list_end" || (under && !seamOf(under))) {
    return under;
  }
  const ahead = spotOf(await pick(aim(stage, press.strayed ?? press.down, false)));
  return ahead && listAt(ahead);
}

/** The server keeps no border without length, so a drag that is right back at `fixed` leaves a stub. */
function isTakenBack(stage: Stage, { cursor, list }: GatherResult, fixed: Vector): boolean {
  const [from, to] = [fixed, cursor?.snap?.point].map((at) => at && stage.project(vector(at)));
  return Boolean(from && to && !list?.closed && from.distanceTo(to) < LEAST_DRAG);
}

/** The daemon stores the drag as it goes, and pairing its border joins the same undo step. */
async function dragBorder(stage: Stage, press: Press, spot: Spot): Promise<void> {
  const pulled = await pick(aim(stage, press.down, true));
  const held = await heldBorder(stage, press, spot, pulled);
  const name = held ?? newListName();
  const { move, fixed } = gripOn(name, spotOf(pulled) ?? spot);
  const drag = localTable().drag(name, {
    ...abortable(),
    panel: spot.piece,
    move,
    free: true,
    onPreview: ({ list }) => list && update({ gathering: { name, list } }),
  });
  if (!held) {
    drag.add(aim(stage, press.down, true));
  }
  await press.follow((event) => drag.add(aim(stage, event, true)));
  const last = await drag.end();
  const after = { gesture: drag.gesture, ifRevision: last?.revision ?? state.revision };
  if (last?.list && isTakenBack(stage, last, fixed)) {
    await edit(held ? deletionOf([name]) : [{ op: "delete", kind: "list", name }], after);
  } else if (last?.list && !held) {
    await takeBorder(name, spot, undefined, after);
  } else {
    await refresh();
  }
}

export async function pressBorder(stage: Stage, press: Press, spot: Spot): Promise<void> {
  const kind = await press.kind;
  if (kind === "drag" && state.tool === "pick") {
    await dragBorder(stage, press, spot);
  } else if (kind !== "cancelled") {
    await clickBorder(tappedRing(stage, press) ?? spot);
  }
}
