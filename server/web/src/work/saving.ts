// The garment as a file. It carries its meshes and pattern files, so any daemon can open it.

import {
  type Mesh,
  type MeshExport,
  newGesture,
  SelvageError,
  type SessionInput,
} from "selvage-client";
import { stemOf } from "../names.ts";
import { FABRICS } from "../state.ts";
import { download } from "../ui/dom.ts";
import { Refusal } from "../ui/wording.ts";
import { UNITS } from "../units.ts";
import { recallFile, rememberFile } from "./memory.ts";
import { currentCut, importOptions, withTrialImport } from "./patterns.ts";
import { BLANK_NOTES, type Cut, type Notes, notes, type Source } from "./recent.ts";
import { abortable, hasCode, isCancellation, patientServer, server } from "./server.ts";
import { open } from "./session.ts";
import { reportProgress, withTask } from "./task.ts";

const FORMAT = "selvage-workbench-1";

interface SavedPattern {
  source: Source;
  cut: Cut;
  base64: string;
}

interface SavedGarment {
  format: typeof FORMAT;
  /** Each list has points that it passes through, which count if its edge ids no longer fit. */
  session: SessionInput;
  meshes: Record<string, { weld: Mesh["weld"]; geometry: MeshExport }>;
  // Files of release 0.1.0 lack these two.
  notes?: Partial<Notes>;
  patterns?: SavedPattern[];
}

async function toBase64(file: Blob): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

function fromBase64(text: string): Blob {
  return new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]);
}

function figuresOf({ panels = {}, body }: SessionInput): { mesh: string }[] {
  return [...Object.values(panels), ...(body ? [body] : [])];
}

async function savedPatterns(): Promise<SavedPattern[]> {
  const patterns: SavedPattern[] = [];
  for (const source of notes().sources) {
    const [cut, file] = [currentCut(source), await recallFile(source.key)];
    if (cut && file) {
      patterns.push({ source, cut, base64: await toBase64(file) });
    }
  }
  return patterns;
}

export function save(): Promise<void> {
  return withTask("Saving…", async () => {
    const daemon = patientServer();
    const { id, title, isSample, order, bodies, fabric, unit: askedUnit } = notes();
    const whole = await daemon.session(id).get({ ...abortable(), expand: "all" });
    const { unit, body, panels, lists, seams } = whole;
    const saved: SavedGarment = {
      format: FORMAT,
      session: { unit, panels, lists, seams, ...(body && { body }) },
      meshes: {},
      notes: { title, isSample, order, bodies, fabric, ...(askedUnit && { unit: askedUnit }) },
      patterns: await savedPatterns(),
    };
    for (const { mesh } of figuresOf(saved.session)) {
      saved.meshes[mesh] ??= {
        weld: (await daemon.meshes.get(mesh, abortable())).weld,
        geometry: await daemon.meshes.geometry(mesh, abortable()),
      };
    }
    const file = new Blob([JSON.stringify(saved)], { type: "application/json" });
    download(file, `${title || "garment"}.selvage.json`);
  });
}

/** Tells a saved garment from a JSON mesh by its first member, whatever its name. */
export async function isSavedGarment(file: File): Promise<boolean> {
  return (await file.slice(0, 100).text()).includes(FORMAT);
}

/** Reading a pattern again gives the saved meshes, with the notches that their geometry lacks. */
async function restorePattern(saved: SavedGarment, pattern: SavedPattern): Promise<Source> {
  const { source, cut, base64 } = pattern;
  const file = fromBase64(base64);
  const unit = saved.session.unit ?? "cm";
  const keep = ({ pieces }: { pieces: Cut["pieces"] }): void => {
    for (const { mesh } of pieces) {
      delete saved.meshes[mesh];
    }
  };
  await withTrialImport(file, { ...importOptions(source, cut, unit), keep: true }, keep, unit);
  const key = newGesture();
  await rememberFile(key, file);
  return {
    key,
    name: String(source.name),
    unit: source.unit,
    sizes: [...source.sizes],
    cuts: [cut],
  };
}

/** Takes only values of the right kind, since a file may have been edited. */
function notesOf({ notes: saved = {} }: SavedGarment): Notes {
  const { title = "", isSample, order = [], bodies, fabric, unit } = saved;
  return {
    ...BLANK_NOTES,
    title: String(title),
    isSample: isSample === true,
    order: order.map(String),
    bodies: { ...bodies },
    ...(fabric && FABRICS.includes(fabric) && { fabric }),
    ...(unit && Object.hasOwn(UNITS, unit) && { unit }),
  };
}

async function createFrom(saved: SavedGarment): Promise<Notes> {
  const restored = { ...notesOf(saved), sources: [] as Source[] };
  for (const pattern of saved.patterns ?? []) {
    restored.sources.push(await restorePattern(saved, pattern));
  }
  const meshes = Object.entries(saved.meshes);
  for (const [index, [oldId, { weld, geometry }]] of meshes.entries()) {
    reportProgress(index / meshes.length);
    const options = { ...abortable(), weld, hashFirst: false };
    const { id } = await patientServer().meshes.upload(JSON.stringify(geometry), options);
    for (const figure of figuresOf(saved.session).filter(({ mesh }) => mesh === oldId)) {
      figure.mesh = id;
    }
    restored.bodies = { ...restored.bodies, [id]: restored.bodies[oldId] };
  }
  const { id } = await server().createSession(saved.session, abortable());
  return { ...restored, id };
}

/** Opens the file as a new session. The last garment stays among the recent ones. */
export async function restore(file: File): Promise<void> {
  const restored = await withTask(`Opening ${file.name}…`, async () => {
    try {
      return await createFrom(JSON.parse(await file.text()));
    } catch (error) {
      const isMisshapen = !(error instanceof SelvageError) && !isCancellation(error);
      const isDamaged = isMisshapen || hasCode(error, "invalid_field", "invalid_mesh");
      throw isDamaged ? new Refusal(`${file.name} is damaged, and cannot be opened.`) : error;
    }
  });
  await open({ ...restored, title: restored.title || stemOf(stemOf(file.name)) });
}
