// Moves, places, renames and removes pieces.

import type { Change, OnBody, PanelChange } from "selvage-client";
import { Matrix4, Vector3 } from "three";
import { about, centreOf, matrix, placedBox } from "../geometry.ts";
import { type Piece, placementOf, state, unplacedPieces, update } from "../state.ts";
import { askForName } from "../ui/dialogs.ts";
import { count } from "../ui/format.ts";
import { notify } from "../ui/notices.ts";
import { act, change } from "./actions.ts";
import { deletionOf, seamsOn, unreachableShare } from "./seams.ts";
import { abortable, hasCode, patientServer } from "./server.ts";
import { edit, lookForTouching } from "./session.ts";
import { sending, withTask } from "./task.ts";

export function putPiece(name: string, value: PanelChange): Change {
  return { op: "put", kind: "panel", name, value };
}

/** A piece's placement in the view that is showing, after a motion about its own centre. */
export function moved(piece: Piece, motion: Matrix4): number[] {
  const placement = placementOf(piece);
  return about(centreOf(placedBox(piece.shape, placement)), motion)
    .multiply(matrix(placement))
    .toArray();
}

/** Stores a placement for the view that is showing. The other view stays as it is. */
export async function movePiece(name: string, to: number[]): Promise<void> {
  const onTable = state.step === "sew";
  await edit([putPiece(name, onTable ? { table: to } : { transform: to })]);
  if (onTable) {
    await lookForTouching();
  }
}

function apply(name: string, motion: (piece: Piece) => Matrix4): void {
  act(async () => {
    const piece = state.pieces.get(name);
    if (piece) {
      await movePiece(name, moved(piece, motion(piece)));
    }
  });
}

export function shiftPiece(name: string, offset: Vector3): void {
  apply(name, () => new Matrix4().makeTranslation(offset));
}

/** Anticlockwise in its own plane, seen from the cloth's right side. */
export function turnPiece(name: string, degrees: number): void {
  apply(name, (piece) => {
    const axis = new Vector3(0, 0, 1).transformDirection(matrix(placementOf(piece)));
    return new Matrix4().makeRotationAxis(axis, (degrees * Math.PI) / 180);
  });
}

export function turnPieceOver(name: string): void {
  apply(name, () => new Matrix4().makeScale(-1, 1, -1));
}

export function mirrorPiece(name: string): void {
  apply(name, () => new Matrix4().makeScale(-1, 1, 1));
}

export function selectPiece(name: string | null): void {
  update({ selectedPiece: name, selectedSeam: null, extending: null });
}

/** Sets the selected piece before a spot of the body, and goes on if its seams can close. */
export function placeSelected(ray: NonNullable<OnBody["ray"]>): void {
  act(async () => {
    const name = state.selectedPiece;
    if (name) {
      await edit([putPiece(name, { on_body: { ray, up: [0, 1, 0], follow_seams: true } })]);
      selectPiece(unreachableShare(name) > 0 ? name : (unplacedPieces()[0] ?? null));
    }
  });
}

export function takeOffBody(name: string): void {
  change(() => [putPiece(name, { placed: false })]);
}

export function renamePiece(name: string): void {
  act(async () => {
    const to = await askForName("Rename the piece", name, (wish) => state.pieces.has(wish));
    if (to !== undefined) {
      await edit([{ op: "rename", kind: "panel", name, to }]);
      selectPiece(to);
    }
  });
}

function bordersOn(piece: string): string[] {
  return [...state.lists].filter(([, { panel }]) => panel === piece).map(([name]) => name);
}

export function removePiece(name: string): void {
  act(async () => {
    const { size } = seamsOn(name);
    await edit([...deletionOf(bordersOn(name)), { op: "delete", kind: "panel", name }]);
    if (size > 0) {
      notify("info", `“${name}” is removed, and taken out of ${count(size, "seam")}.`);
    }
  });
}

export function weldFor({ shape }: Piece): number | undefined {
  return shape.record.warnings.find(({ code }) => code === "hairline_cracks")?.weld;
}

async function swapMesh(name: string, piece: Piece, mesh: string): Promise<void> {
  const swap = putPiece(name, { mesh, lists: "carry", table: piece.table });
  try {
    await edit([swap]);
  } catch (error) {
    if (!hasCode(error, "invalid_field", "not_contiguous") || bordersOn(name).length === 0) {
      throw error;
    }
    await edit([...deletionOf(bordersOn(name)), swap]);
    notify("caution", `“${name}” has a new outline, so pick its borders again, or undo.`);
  }
}

export function closeCracks(name: string): void {
  act(async () => {
    const piece = state.pieces.get(name);
    if (piece) {
      const { meshes } = patientServer();
      const welded = await withTask("Closing the cracks…", async () => {
        const file = await meshes.export(piece.shape.record.id, "json", abortable());
        return meshes.upload(file, { ...sending(), weld: weldFor(piece) });
      });
      await swapMesh(name, piece, welded.id);
    }
  });
}
