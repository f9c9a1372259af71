// Makes the garment from the session, and downloads it.

import type { DrapeProgress, ExportFormat, SewRequest, SewResult } from "selvage-client";
import {
  type FabricName,
  NOTHING_BEGUN,
  type Step,
  state,
  unplacedPieces,
  update,
} from "../state.ts";
import { download } from "../ui/dom.ts";
import { UNITS } from "../units.ts";
import { act } from "./actions.ts";
import { requireUnit } from "./body.ts";
import { note, notes } from "./recent.ts";
import { abortable, patientServer, server } from "./server.ts";
import { refresh, unitOfGarment } from "./session.ts";
import { loadShape, positionsAbout } from "./shapes.ts";
import { reportProgress, withTask } from "./task.ts";

const PHASES = {
  closing: "Closing the seams…",
  settling: "Letting the cloth settle…",
  measuring: "Checking the fit…",
};

export function goTo(step: Step): void {
  const selectedPiece = step === "place" && state.body ? (unplacedPieces()[0] ?? null) : null;
  update({ ...NOTHING_BEGUN, step, selectedPiece, tool: "pick" });
}

/** With a body, every piece needs its place first. Without one, the server folds the table. */
export function canDrape(): boolean {
  return state.pieces.size > 0 && (!state.body || unplacedPieces().length === 0);
}

export async function drape(): Promise<void> {
  const unit = await requireUnit();
  // Another client may have changed the session, and the drape must be of what the page shows.
  await refresh();
  const session = patientServer().session(notes().id);
  goTo("wear");
  await withTask(PHASES.closing, async () => {
    // The preview's vertices are those of the sewn mesh.
    const shape = await loadShape((await session.sew({ keep: false }, abortable())).mesh.id);
    const onProgress = ({ progress, phase, vertices }: DrapeProgress): void => {
      reportProgress(progress, PHASES[phase]);
      if (vertices) {
        update({ settling: { shape, positions: positionsAbout(shape.centre, vertices) } });
      }
    };
    const preview = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const request = { fabric: state.fabric, unit, preview, maps: true };
    update({ result: null });
    try {
      const { mesh, maps, warnings } = await session.drape(request, { ...abortable(), onProgress });
      update({ result: { shape: await loadShape(mesh.id), maps, warnings } });
    } finally {
      update({ settling: null });
    }
  });
}

/** Runs `work`, and drapes again if the user is looking at the worn garment. */
export function actAndDrapeAgain(work: () => unknown): void {
  act(async () => {
    const wasWorn = state.step === "wear" && state.result?.maps;
    await work();
    if (wasWorn && canDrape()) {
      await drape();
    }
  });
}

export function chooseFabric(fabric: FabricName): void {
  actAndDrapeAgain(() => {
    note({ fabric });
    update({ fabric, result: null });
  });
}

/** Sews a folded copy of the table, so that the session's pieces stay where they are. */
async function sewFolded(method: SewRequest["method"]): Promise<SewResult> {
  const saved = await server().session(notes().id).get(abortable());
  const copy = await patientServer().createSession(saved, abortable());
  try {
    await copy.fold({ apply: true }, abortable());
    return await copy.sew({ method }, abortable());
  } finally {
    copy.delete().catch(() => undefined);
  }
}

/** Joins the seams without simulating any cloth. */
export function join(method: SewRequest["method"]): void {
  act(() =>
    withTask("Joining the seams…", async () => {
      const { mesh, warnings } = await sewFolded(method);
      update({ result: { shape: await loadShape(mesh.id), maps: null, warnings } });
    }),
  );
}

/** GLB is in metres by its standard. The other formats name no unit, and keep the garment's. */
export function downloadResult(format: ExportFormat): void {
  const id = state.result?.shape.record.id;
  const scale = UNITS[unitOfGarment() ?? "m"].metres;
  const options = format === "glb" ? { normals: true, parts: false, scale } : {};
  const name = `${notes().title || "garment"}.${format}`;
  if (id) {
    act(() =>
      withTask(`Writing ${name}…`, async () => {
        const { meshes } = patientServer();
        download(await meshes.export(id, format, { ...options, ...abortable() }), name);
      }),
    );
  }
}
