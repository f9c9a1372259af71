// Wraps a pattern's pieces into rows that suit the screen. The server lays them out for no screen in
// particular, and on a phone one long row is too small to pick from.

import type { Change } from "selvage-client";
import { Box3, Matrix4, Vector3 } from "three";
import { matrix, placedBox, sizeOf, union } from "../geometry.ts";
import { state, update } from "../state.ts";
import { byId } from "../ui/dom.ts";
import { putPiece } from "./pieces.ts";
import { asShown, edit } from "./session.ts";

/** A share of the largest piece's diagonal. */
const GAP = 0.1;
/** The layout stays unless rows show the pieces this much larger. */
const LEAST_GAIN = 1.3;

function inRows(boxes: Box3[], width: number): Box3[] {
  const gap = GAP * Math.max(...boxes.map((box) => sizeOf(box).length()));
  let [left, top, bottom] = [0, 0, 0];
  return boxes.map((box) => {
    const size = sizeOf(box);
    if (left > 0 && left + size.x > width) {
      [left, top] = [0, bottom - gap];
    }
    const min = new Vector3(left, top - size.y, box.min.z);
    left += size.x + gap;
    bottom = Math.min(bottom, min.y);
    return new Box3(min, size.add(min));
  });
}

function scaleOnScreen(boxes: Box3[]): number {
  const { clientWidth, clientHeight } = byId("canvas");
  const { x, y } = sizeOf(union(boxes));
  return Math.min(clientWidth / x, clientHeight / y);
}

function movesIntoRows(): Change[] {
  const pieces = [...state.pieces];
  const boxes = pieces.map(([, { shape, table }]) => placedBox(shape, table));
  const layouts = inRows(boxes, Infinity).map(({ max }) => inRows(boxes, max.x));
  const [best] = layouts.sort((a, b) => scaleOnScreen(b) - scaleOnScreen(a));
  if (!best || !(scaleOnScreen(best) > LEAST_GAIN * scaleOnScreen(boxes))) {
    return [];
  }
  return pieces.map(([name, { table }], index) => {
    const shift = new Matrix4().makeTranslation(best[index].min.clone().sub(boxes[index].min));
    return putPiece(name, { table: shift.multiply(matrix(table)) });
  });
}

/** Joins the undo step of the import that has this `gesture`. */
export async function wrapIntoRows(gesture: string): Promise<void> {
  const changes = movesIntoRows();
  if (changes.length > 0) {
    await edit(changes, { ...asShown(), gesture });
    update({ layouts: state.layouts + 1 });
  }
}
