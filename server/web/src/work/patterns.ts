// Cuts a pattern file again, in another size or fineness, and keeps the seams.

import {
  type Change,
  type ImportOptions,
  type ImportResult,
  newGesture,
  type Unit,
} from "selvage-client";
import { Matrix4, Vector3 } from "three";
import { centreOf, matrix, meshBox, placedBox, sizeOf } from "../geometry.ts";
import { type Piece, state } from "../state.ts";
import { notify } from "../ui/notices.ts";
import { Refusal } from "../ui/wording.ts";
import { convert } from "../units.ts";
import { recallFile, rememberFile } from "./memory.ts";
import { putPiece } from "./pieces.ts";
import { type Cut, note, noteOrder, notes, type Source } from "./recent.ts";
import { abortable, hasCode, patientServer, server } from "./server.ts";
import { edit } from "./session.ts";
import { sending, withTask } from "./task.ts";

/** The triangles' edge length in centimetres, for each choice of detail. */
export const SPACINGS = { Draft: 3.5, Normal: 2, Fine: 1.2 };

export function isPattern({ format }: ImportResult): boolean {
  return ["dxf", "svg", "garmentcode"].includes(format);
}

/**
 * Reads a file into a session of its own, so that the garment is left alone. The pieces' meshes
 * last until `use` has ended.
 */
export async function withTrialImport<T>(
  file: Blob,
  options: ImportOptions,
  use: (answer: ImportResult) => T | Promise<T>,
  unit: Unit = state.unit ?? "cm",
): Promise<T> {
  const { id } = await server().createSession({ unit }, abortable());
  const trial = patientServer().session(id);
  try {
    return await use(await trial.import(file, { ...options, ...sending() }));
  } finally {
    // One that cannot be deleted now expires by itself.
    trial.delete().catch(() => undefined);
  }
}

export function importOptions(
  { unit }: Source,
  { size, spacing }: Omit<Cut, "pieces">,
  sessionUnit: Unit = state.unit ?? "cm",
): ImportOptions {
  return { unit, size: size ?? undefined, spacing: convert(spacing, "cm", sessionUnit) };
}

function cutOf({ size, pieces }: ImportResult, spacing: number): Cut {
  return { size, spacing, pieces: pieces.map(({ name, mesh }) => ({ name, mesh })) };
}

/** A file that comes again takes the place of its earlier self. */
export async function addSource(file: File, answer: ImportResult, unit?: Unit): Promise<void> {
  const cut = cutOf(answer, SPACINGS.Normal);
  const isSame = ({ pieces }: Cut): boolean =>
    JSON.stringify(pieces) === JSON.stringify(cut.pieces);
  const earlier = notes().sources.find(({ cuts }) => cuts.some(isSame));
  const cuts = earlier?.cuts ?? [cut];
  const source = { key: newGesture(), name: file.name, unit, sizes: answer.sizes, cuts };
  await rememberFile(source.key, file);
  note({ sources: [...notes().sources.filter((each) => each !== earlier), source] });
  noteOrder(answer.pieces.flatMap(({ panels }) => panels));
}

function meshesOnTable(): Set<string> {
  return new Set([...state.pieces.values()].map(({ shape }) => shape.record.id));
}

/** They stay for as long as the pieces that they are about. */
export function showWarnings(fileName: string, { pieces, warnings }: ImportResult): void {
  const holds = (): boolean => pieces.some(({ mesh }) => meshesOnTable().has(mesh));
  for (const { detail } of warnings) {
    notify("caution", `${fileName}: ${detail}.`, { holds });
  }
}

/** The cut that is on the table. It is told by its meshes, so it follows undo and redo. */
export function currentCut({ cuts }: Source): Cut | undefined {
  const meshes = meshesOnTable();
  const matches = cuts.map(({ pieces }) => pieces.filter(({ mesh }) => meshes.has(mesh)).length);
  const most = Math.max(...matches);
  return most > 0 ? cuts[matches.lastIndexOf(most)] : undefined;
}

/** Gives the pieces their new meshes, and spreads them as they grow so that the gaps stay. */
async function swaps(
  wanted: { name: string; piece: Piece; mesh: string }[],
  resizes: boolean,
): Promise<Change[]> {
  const [before, after] = [new Vector3(), new Vector3()];
  for (const { piece, mesh } of resizes ? wanted : []) {
    const record = await server().meshes.get(mesh, abortable());
    before.add(sizeOf(placedBox(piece.shape, piece.table)));
    after.add(sizeOf(meshBox(record).applyMatrix4(matrix(piece.table))));
  }
  const growth = resizes ? after.divide(before).subScalar(1).setZ(0) : new Vector3();
  return wanted.map(({ name, piece, mesh }) => {
    const shift = centreOf(placedBox(piece.shape, piece.table)).multiply(growth);
    const table = new Matrix4().makeTranslation(shift).multiply(matrix(piece.table));
    return putPiece(name, { mesh, lists: "carry", table });
  });
}

async function swapPieces(source: Source, cut: Cut): Promise<void> {
  // A piece that some size lacks is still there from an earlier cut.
  const known = source.cuts.flatMap(({ pieces }) => pieces);
  const wanted = [...state.pieces].flatMap(([name, piece]) => {
    const was = known.find(({ mesh }) => mesh === piece.shape.record.id);
    const mesh = was && cut.pieces.find((each) => each.name === was.name)?.mesh;
    return mesh ? [{ name, piece, mesh }] : [];
  });
  const changes = await swaps(wanted, cut.size !== currentCut(source)?.size);
  const others = source.cuts.filter((it) => it.size !== cut.size || it.spacing !== cut.spacing);
  const updated = { ...source, cuts: [...others, cut] };
  note({ sources: notes().sources.map((each) => (each.key === source.key ? updated : each)) });
  // Pieces that grow more than the others may still overlap.
  const tidying = [...state.pieces.keys()].map((name) => putPiece(name, { table: "auto" }));
  await keepingSeams(edit([...changes, ...tidying]));
}

/** Explains the refusal of new pieces whose outlines the seams cannot be carried to. */
export function keepingSeams<T>(call: Promise<T>): Promise<T> {
  return call.catch((error) => {
    throw hasCode(error, "invalid_field", "not_contiguous")
      ? new Refusal(
          "The new pieces have other corners than these, so the seams cannot be kept. " +
            "Nothing has changed. Start a new garment from the file instead.",
        )
      : error;
  });
}

export async function cutAgain(key: string, wish: Partial<Omit<Cut, "pieces">>): Promise<void> {
  const source = notes().sources.find((each) => each.key === key);
  const old = source && currentCut(source);
  if (!source || !old) {
    return;
  }
  const file = await recallFile(key);
  if (!file) {
    throw new Refusal(`This browser no longer has ${source.name}. Drop it on the page again.`);
  }
  const wanted = { ...old, ...wish };
  await withTask("Cutting the pieces…", () =>
    withTrialImport(file, importOptions(source, wanted), async (answer) => {
      await swapPieces(source, cutOf(answer, wanted.spacing));
      showWarnings(source.name, answer);
    }),
  );
}
