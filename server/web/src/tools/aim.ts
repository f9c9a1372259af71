// Asks what border is under the pointer: locally if the client can, and else the server.

import { type CameraRay, type Cursor, pointerRay } from "selvage-client";
import type { Spot } from "../state.ts";
import type { Stage } from "../view/stage.ts";
import { abortable } from "../work/server.ts";
import { localTable, table } from "../work/session.ts";

/** In pixels: how near a pointer snaps to a border, and then to its corners, notches and ends. */
const REACH = { mouse: 16, touch: 26 };
const PULL = { mouse: 9, touch: 14 };

export interface Aim {
  ray: CameraRay;
  max_pixels: number;
  pull_pixels?: number;
}

/** With `pulled`, the server draws the cursor to a corner, a notch or a border's end nearby. */
export function aim(stage: Stage, event: PointerEvent, pulled: boolean): Aim {
  const device = event.pointerType === "touch" ? "touch" : "mouse";
  return {
    ray: pointerRay(stage.camera, event, stage.canvas),
    max_pixels: REACH[device],
    ...(pulled && { pull_pixels: PULL[device] }),
  };
}

export async function pick(at: Aim): Promise<Cursor> {
  return localTable().pick(at) ?? table().pick(at, abortable());
}

export function spotOf({ panel, snap }: Cursor): Spot | undefined {
  return panel && snap
    ? { piece: panel, edge: snap.edge.id, t: snap.t, point: snap.point }
    : undefined;
}

/** A spot as the API takes it. */
export function placeOf({ edge, t }: Spot): { edge: number; t: number } {
  return { edge, t };
}
