// Puts the pieces of pattern and mesh files on the table. Each file is first read on trial, which
// tells what the user must be asked. A unit is never guessed.

import { type ImportResult, newGesture, SelvageError, type Unit } from "selvage-client";
import type { Vector3 } from "three";
import { meshBox, sizeOf } from "../geometry.ts";
import { numberedName, stemOf } from "../names.ts";
import { state, update } from "../state.ts";
import { askForUnit, askIfBody, askWhereItGoes } from "../ui/dialogs.ts";
import { notify } from "../ui/notices.ts";
import { aboutFile, Refusal } from "../ui/wording.ts";
import { convert } from "../units.ts";
import { useBodyFile } from "./body.ts";
import { beginGarment } from "./garments.ts";
import { addSource, isPattern, keepingSeams, showWarnings, withTrialImport } from "./patterns.ts";
import { putPiece } from "./pieces.ts";
import { isUntouched, note, notes } from "./recent.ts";
import { wrapIntoRows } from "./rows.ts";
import { abortable, isUnanswered, patientServer, server } from "./server.ts";
import { asShown, edit, lookForTouching, refresh } from "./session.ts";
import { sending, withTask } from "./task.ts";

interface Reading {
  file: File;
  answer: ImportResult;
  /** The user's answer, if the file states no unit. */
  unit?: Unit | undefined;
  /** The extent of a mesh file's first piece, in the file's own numbers. */
  size?: Vector3 | undefined;
  /** The user wants a mesh file as one piece. */
  whole?: boolean;
}

async function tryFile(file: File, unit?: Unit): Promise<Reading> {
  const describe = async (answer: ImportResult): Promise<Reading> => {
    if (isPattern(answer)) {
      return { file, answer, unit };
    }
    const first = await server().meshes.get(answer.pieces[0].mesh, abortable());
    return { file, answer, size: sizeOf(meshBox(first)) };
  };
  return withTask(`Reading ${file.name}…`, () => withTrialImport(file, { unit }, describe));
}

async function read(file: File): Promise<Reading> {
  try {
    return await tryFile(file);
  } catch (error) {
    if (error instanceof SelvageError && error.pointer === "/unit") {
      return tryFile(file, (await askForUnit(file.name)).unit);
    }
    throw error;
  }
}

/** A file that is refused does not stop the others. */
async function readAll(files: File[]): Promise<Reading[]> {
  const readings: Reading[] = [];
  for (const file of files) {
    try {
      readings.push(await aboutFile(file, read(file)));
    } catch (error) {
      if (!(error instanceof Refusal)) {
        throw error;
      }
      notify("error", error.message);
    }
  }
  return readings;
}

/** Mesh files that come together are asked about together. */
async function askAboutMeshes(readings: Reading[]): Promise<void> {
  const meshes = readings.filter(({ answer }) => !isPattern(answer));
  if (meshes.length > 0) {
    const subject =
      meshes.length > 1 ? `each of these ${meshes.length} files` : meshes[0].file.name;
    const splits = meshes.some(({ answer }) => answer.pieces.length > 1);
    const { size } = meshes[0];
    const of = splits || meshes.length > 1 ? "the first piece" : "the piece";
    const choice = await askForUnit(subject, size && { of, size }, splits);
    for (const reading of meshes) {
      Object.assign(reading, choice);
    }
  }
}

function isOnePiece({ answer, whole }: Reading): boolean {
  return whole || (!isPattern(answer) && answer.pieces.length === 1);
}

async function destinationOf(readings: Reading[]): Promise<"add" | "replace" | "new"> {
  if (state.pieces.size === 0) {
    return "add";
  }
  if (isUntouched(notes())) {
    return "new";
  }
  const patterns = readings.filter((reading) => !isOnePiece(reading));
  const names = patterns.flatMap(({ answer }) => answer.pieces.flatMap(({ panels }) => panels));
  const matches = names.some((name) => notes().order.includes(name));
  return patterns.length > 0 ? askWhereItGoes(patterns[0].file.name, matches) : "add";
}

/** A mesh that is one piece takes its file's name. */
async function addWhole({ file, unit = "cm" }: Reading, gesture: string): Promise<void> {
  const { id } = await patientServer().meshes.upload(file, { ...sending(), hashFirst: false });
  const stem = stemOf(file.name);
  const name = state.pieces.has(stem) ? numberedName(stem, state.pieces, 2) : stem;
  const scale = convert(1, unit, state.unit ?? "cm");
  const transform = { scale: [scale, scale, scale] };
  await edit([putPiece(name, { mesh: id, transform, table: "auto" })], { ...asShown(), gesture });
}

async function addPieces(reading: Reading, replace: boolean, gesture: string): Promise<void> {
  const { file, unit } = reading;
  const session = patientServer().session(notes().id);
  const call = session.import(file, { ...asShown(), ...sending(), unit, replace, gesture });
  const answer = await (replace ? keepingSeams(call) : call).catch(async (error) => {
    // The pieces may have come all the same, and their other sizes need the file.
    if (isUnanswered(error) && isPattern(reading.answer)) {
      await addSource(file, reading.answer, unit);
    }
    throw error;
  });
  if (isPattern(answer)) {
    await addSource(file, answer, unit);
  }
  await refresh();
  showWarnings(file.name, answer);
}

/** A mesh that is dropped beside the body may be meant to take its place. */
async function isBody([first, ...others]: Reading[]): Promise<boolean> {
  const mayBe = state.step !== "sew" && others.length === 0 && !isPattern(first.answer);
  return mayBe && askIfBody(first.file.name);
}

/** The files go on the table as one undo step. */
export async function importFiles(files: File[]): Promise<void> {
  const readings = await readAll(files);
  if (readings.length === 0) {
    return;
  }
  if (await isBody(readings)) {
    return useBodyFile(readings[0].file);
  }
  await askAboutMeshes(readings);
  const destination = await destinationOf(readings);
  if (destination === "new") {
    await beginGarment();
  }
  const gesture = newGesture();
  const isFirst = state.pieces.size === 0;
  note({ title: notes().title || stemOf(readings[0].file.name) });
  update({ step: "sew" });
  for (const reading of readings) {
    await withTask(`Adding ${reading.file.name}…`, () =>
      isOnePiece(reading)
        ? addWhole(reading, gesture)
        : addPieces(reading, destination === "replace", gesture),
    );
  }
  await lookForTouching();
  if (isFirst && state.touching === 0 && readings.every(({ answer }) => isPattern(answer))) {
    await wrapIntoRows(gesture);
  }
}
