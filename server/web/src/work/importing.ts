// Uploads mesh files, and puts them on the table as panels.

import type { Mesh, UploadOptions } from "selvage-client";
import { panelBox } from "../geometry.ts";
import { numberedName, state } from "../state.ts";
import { count } from "../ui/format.ts";
import { notify, type Offer, withProgress } from "../ui/notices.ts";
import { scalePanel } from "./panels.ts";
import { place } from "./placement.ts";
import { describe, hasCode, server } from "./server.ts";
import { begin, change, isUntouchedSample, record, session } from "./session.ts";

/** At four bytes each, with a number after them, these fit in a name's 128 bytes. */
const NAME_CHARACTERS = 30;
/** Asking first logs a 404 in the console for a new file, and saves a small one next to nothing. */
const WORTH_HASHING_BYTES = 8 << 20;

export function upload(file: Blob, name: string, weld?: UploadOptions["weld"]): Promise<Mesh> {
  return withProgress(`Uploading ${name}…`, (report) =>
    server().meshes.upload(file, {
      weld,
      hashFirst: file.size >= WORTH_HASHING_BYTES,
      onProgress: ({ loaded, total }) => report(loaded / total),
    }),
  );
}

function panelName(file: File, taken: Set<string>): string {
  const stem = file.name.replace(/\.\w+$/, "").replace(/[\p{Cc}\p{Cs}]/gu, " ");
  const fits = new TextEncoder().encode(stem).length <= NAME_CHARACTERS * 4;
  const short = (fits ? stem : [...stem].slice(0, NAME_CHARACTERS).join("")).trim();
  const name = /^\.{0,2}$/.test(short) ? "panel" : short;
  return taken.has(name) ? numberedName(name, taken, 2) : name;
}

/** Offers the weld that a `hairline_cracks` warning names. */
function weldOffer(file: File, panel: string, weld: number): Offer {
  const act = (): void =>
    change(async (step) => {
      const { id } = await upload(file, file.name, weld);
      const transform = state.panels.get(panel)?.transform;
      if (transform) {
        await session().putPanel(panel, { mesh: id, transform }, step);
      }
    });
  return { text: "Close the cracks", act };
}

function remarkOn(file: File, panel: string, mesh: Mesh, scale: number): void {
  for (const { detail, weld } of mesh.warnings) {
    const offer = weld ? weldOffer(file, panel, weld) : undefined;
    notify("caution", `${file.name}: ${detail}`, offer);
  }
  const isCracked = mesh.warnings.some(({ code }) => code === "hairline_cracks");
  if (mesh.topology.boundary_edges > 0 && mesh.topology.components > 1 && !isCracked) {
    const pieces = `${file.name} has ${count(mesh.topology.components, "piece")}`;
    notify("info", `${pieces}. You can sew them, but they move as one panel.`);
  }
  if (scale !== 1) {
    const factor = Number(scale.toPrecision(1));
    notify("info", `${file.name} seems to be in other units, so it is scaled by ${factor}.`, {
      text: "Keep its own size",
      act: () => scalePanel(panel, 1 / scale),
    });
  }
}

/** A file that is refused does not stop the others. They all go on the table in one undo step. */
export async function importFiles(files: File[]): Promise<void> {
  const uploads: { file: File; mesh: Mesh }[] = [];
  for (const file of files) {
    try {
      uploads.push({ file, mesh: await upload(file, file.name) });
    } catch (error) {
      if (hasCode(error, "unauthorized")) {
        throw error;
      }
      notify("error", `${file.name}: ${describe(error)}`);
    }
  }
  if (uploads.length === 0) {
    return;
  }
  if (isUntouchedSample()) {
    await begin({});
  }

  const meshes = uploads.map(({ mesh }) => mesh);
  const placements = place(meshes, [...state.panels.values()].map(panelBox));
  const names = new Set(state.panels.keys());
  await record(async (step) => {
    for (const [index, { file, mesh }] of uploads.entries()) {
      const { transform, scale } = placements[index];
      const name = panelName(file, names);
      names.add(name);
      await session().putPanel(name, { mesh: mesh.id, transform: transform.elements }, step);
      remarkOn(file, name, mesh, scale);
    }
  });
}
