// The figure to dress: the mannequin, a user's own file, or none.

import type { Mesh, Unit } from "selvage-client";
import { Matrix4 } from "three";
import mannequinAddress from "../../../../api/examples/mannequin.glb";
import { about, centreOf, matrix, meshBox, placedBox, sizeOf, union } from "../geometry.ts";
import { stemOf } from "../names.ts";
import { state, update } from "../state.ts";
import { askForUnit } from "../ui/dialogs.ts";
import { aboutFile } from "../ui/wording.ts";
import { convert } from "../units.ts";
import { act, change } from "./actions.ts";
import { note, notes } from "./recent.ts";
import { abortable, patientServer } from "./server.ts";
import { edit, unitOfGarment } from "./session.ts";
import { sending, withTask } from "./task.ts";

export const MANNEQUIN = "Mannequin";

export function bodyName(): string | undefined {
  return state.body ? (notes().bodies[state.body.shape.record.id] ?? "Body") : undefined;
}

export function uploadMannequin(): Promise<Mesh> {
  return withTask("Fetching the mannequin…", async () => {
    const file = await (await fetch(mannequinAddress, abortable())).blob();
    return patientServer().meshes.upload(file, { ...abortable(), hashFirst: false });
  });
}

/** Sessions of the first release have no unit, so the user is asked once. */
export async function requireUnit(): Promise<Unit> {
  const boxes = [...state.pieces.values()].map(({ shape, table }) => placedBox(shape, table));
  const size = sizeOf(union(boxes.slice(0, 1)));
  const unit =
    unitOfGarment() ?? (await askForUnit("this garment", { of: "the first piece", size })).unit;
  note({ unit });
  return unit;
}

async function setBody({ id }: Mesh, name: string, unit: Unit): Promise<void> {
  const scale = convert(1, unit, await requireUnit());
  const value = { mesh: id, transform: { scale: [scale, scale, scale] } };
  note({ bodies: { ...notes().bodies, [id]: name } });
  await edit([{ op: "put", kind: "body", value }]);
  update({ step: "place" });
}

export function useMannequin(): void {
  act(async () => setBody(await uploadMannequin(), MANNEQUIN, "cm"));
}

export async function useBodyFile(file: File): Promise<void> {
  const mesh = await withTask(`Sending ${file.name}…`, () =>
    aboutFile(file, patientServer().meshes.upload(file, { ...sending(), hashFirst: false })),
  );
  const { unit } = await askForUnit(file.name, { of: "the body", size: sizeOf(meshBox(mesh)) });
  await setBody(mesh, stemOf(file.name), unit);
}

export function removeBody(): void {
  change(() => (state.body ? [{ op: "delete", kind: "body" }] : []));
}

/** A quarter turn: about x to stand a lying body up, or about y to make it face the front. */
export function turnBody(axis: "x" | "y"): void {
  change(() => {
    if (!state.body) {
      return [];
    }
    const { shape, transform: old } = state.body;
    const turn =
      axis === "x"
        ? new Matrix4().makeRotationX(-Math.PI / 2)
        : new Matrix4().makeRotationY(Math.PI / 2);
    const transform = about(centreOf(placedBox(shape, old)), turn).multiply(matrix(old));
    return [{ op: "put", kind: "body", value: { mesh: shape.record.id, transform } }];
  });
}
