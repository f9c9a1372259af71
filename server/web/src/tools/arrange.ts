// The tools that place a piece. The page draws a drag, and the server gets where it ends.

import { type PointerLike, pointerRay } from "selvage-client";
import { Matrix4, Plane, Vector3 } from "three";
import { centreOf, placedBox } from "../geometry.ts";
import { placementOf, state, update } from "../state.ts";
import { notify } from "../ui/notices.ts";
import { SIDES, type Stage } from "../view/stage.ts";
import type { Views } from "../view/views.ts";
import { moved, movePiece, placeSelected, selectPiece } from "../work/pieces.ts";
import type { Press } from "./press.ts";

const TURN_STEP = Math.PI / 36;

function turning(from: Vector3, to: Vector3, axis: Vector3): Matrix4 {
  const angle = Math.atan2(from.clone().cross(to).dot(axis), from.dot(to));
  return new Matrix4().makeRotationAxis(axis, Math.round(angle / TURN_STEP) * TURN_STEP);
}

/** Sets the selected piece before the spot of the body that is under the pointer. */
export function setOnBody(stage: Stage, views: Views, pointer: PointerLike): void {
  if (views.isBodyAlong(stage.sight(pointer))) {
    placeSelected(pointerRay(stage.camera, pointer, stage.canvas));
  } else {
    notify("info", "That missed the body. Aim at it, or turn the view.");
  }
}

/** Moves or turns a piece: along the table, whatever the view, or else in the plane of the screen. */
export async function dragPiece(stage: Stage, press: Press, name: string): Promise<void> {
  const piece = state.pieces.get(name);
  selectPiece(name);
  if (!piece || (await press.kind) !== "drag") {
    return;
  }
  let placement = placementOf(piece);
  const centre = centreOf(placedBox(piece.shape, placement));
  const normal = state.step === "sew" ? SIDES.front : stage.towardsViewer();
  const plane = new Plane().setFromNormalAndCoplanarPoint(normal, centre);
  const armOf = (event: PointerEvent): Vector3 | undefined =>
    stage.sight(event).ray.intersectPlane(plane, new Vector3())?.sub(centre).projectOnPlane(normal);
  const grip = armOf(press.down);
  await press.follow((event) => {
    const arm = armOf(event);
    if (grip && arm) {
      const motion =
        state.tool === "turn"
          ? turning(grip, arm, normal)
          : new Matrix4().makeTranslation(arm.sub(grip));
      placement = moved(piece, motion);
      update({ moving: { piece: name, placement } });
    }
  });
  await movePiece(name, placement);
}
