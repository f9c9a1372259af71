// Keeps the page's state in step with one session on the server. Each edit is one request, which
// is made whole or not at all, and whose answer is the session as it then is.

import type { Change, FullSession, LocalSession, SessionHandle, Unit } from "selvage-client";
import { byName, bySeamNumber } from "../names.ts";
import { NOTHING_BEGUN, type Piece, type Shape, type State, state, update } from "../state.ts";
import { type Notes, note, noteOrder, notes, switchNotes } from "./recent.ts";
import { abortable, hasCode, server } from "./server.ts";
import { loadShape } from "./shapes.ts";
import { reportProgress, withTask } from "./task.ts";

let picker: LocalSession | undefined;

/** The open session, with its pieces as they lie on the table. */
export function table(): SessionHandle {
  return server().session(notes().id).onTable();
}

/** Picks on the table without a request, if the build has the client's WebAssembly module. */
export function localTable(): LocalSession {
  const wasm = HAS_PICKING_MODULE ? "assets/picking.wasm" : undefined;
  picker ??= server().local(notes().id, { wasm, onFallback: console.warn }).onTable();
  return picker;
}

/** After a change of session or of key. */
export function closeLocalTable(): void {
  picker?.close();
  picker = undefined;
}

export function unitOfGarment(): Unit | undefined {
  return state.unit ?? notes().unit;
}

/** The shapes of the session's meshes. Only those that are not drawn yet are fetched. */
async function loadShapes({ panels, body }: FullSession): Promise<Record<string, Shape>> {
  const drawn = [...state.pieces.values(), ...(state.body ? [state.body] : [])];
  const shapes = Object.fromEntries(drawn.map(({ shape }) => [shape.record.id, shape]));
  const needed = new Set([...Object.values(panels), ...(body ? [body] : [])].map((it) => it.mesh));
  const missing = [...needed].filter((id) => !shapes[id]);
  if (missing.length > 0) {
    await withTask("Fetching the pieces…", async () => {
      for (const [index, id] of missing.entries()) {
        reportProgress(index / missing.length);
        shapes[id] = await loadShape(id);
      }
    });
  }
  return shapes;
}

/** Pieces stay in the order in which they first came, whatever they are called now. */
function piecesOf({ panels }: FullSession, shapes: Record<string, Shape>): Map<string, Piece> {
  const entries = Object.entries(panels).sort(byName);
  const origins = entries.map(([name, panel]) => panel.imported_as ?? name);
  noteOrder(origins);
  const pieces = entries.map(([name, panel], index): [string, Piece] => {
    const { mesh, transform, table = transform, placed = false } = panel;
    const ordinal = notes().order.indexOf(origins[index]);
    return [name, { shape: shapes[mesh], transform, table, placed, ordinal }];
  });
  return new Map(pieces.sort(([, a], [, b]) => a.ordinal - b.ordinal));
}

function showAnswer(answer: FullSession, shapes: Record<string, Shape>): void {
  const { revision, unit, body } = answer;
  const pieces = piecesOf(answer, shapes);
  const seams = new Map(Object.entries(answer.seams).sort(bySeamNumber));
  const { extending, firstEnd, selectedPiece, selectedSeam } = state;
  note({ revision, expiresAt: answer.expires_at });
  update({
    ...(revision !== state.revision && { result: null, touching: 0, unreachable: [] }),
    revision,
    unit,
    history: { undo: answer.can_undo, redo: answer.can_redo },
    pieces,
    seams,
    lists: new Map(Object.entries(answer.lists).sort(byName)),
    body: body ? { shape: shapes[body.mesh], transform: body.transform } : null,
    moving: null,
    gathering: null,
    firstEnd: revision === state.revision ? firstEnd : null,
    extending: extending && seams.has(extending.seam) ? extending : null,
    selectedSeam: selectedSeam && seams.has(selectedSeam) ? selectedSeam : null,
    selectedPiece: selectedPiece && pieces.has(selectedPiece) ? selectedPiece : null,
  });
}

/** Advice that the server cannot give is no reason for an action to fail. */
async function advise(ask: (session: SessionHandle) => Promise<Partial<State>>): Promise<void> {
  try {
    update(await ask(server().session(notes().id)));
  } catch (error) {
    if (!hasCode(error, "too_large", "cannot_sew", "busy", "rate_limited")) {
      throw error;
    }
  }
}

async function checkPlaces(): Promise<void> {
  const placed = [...state.pieces.values()].filter((piece) => piece.placed);
  if (state.body && placed.length > 1 && state.seams.size > 0) {
    await advise(async (session) => ({
      unreachable: (await session.checkPlacing(abortable())).warnings,
    }));
  }
}

async function show(answer: FullSession): Promise<void> {
  showAnswer(answer, await loadShapes(answer));
  await checkPlaces();
}

export async function refresh(): Promise<void> {
  await show(await table().get({ ...abortable(), expand: "all" }));
}

/** The options of a change that may be made only to the session as the user sees it. */
export function asShown(): { signal: AbortSignal; ifRevision: number } {
  return { ...abortable(), ifRevision: state.revision };
}

/** Makes the changes as one undo step. `after` joins them to a drag. */
export async function edit(
  changes: Change[],
  after?: { gesture: string; ifRevision: number },
): Promise<void> {
  await show(await table().edit(changes, { ...asShown(), ...after, expand: "all" }));
}

export async function travel(way: "undo" | "redo"): Promise<void> {
  if (state.history[way]) {
    await show(await table()[way]({ ...asShown(), expand: "all" }));
  }
}

/** Asks whether pieces touch, so that the page can offer their seams. */
export function lookForTouching(): Promise<void> {
  return advise(async (session) => ({
    touching: (await session.findSeams({}, abortable())).seams.length,
  }));
}

/** Shows another session. If it cannot be read, the open one stays. */
export async function open(target: Notes): Promise<void> {
  const handle = server().session(target.id).onTable();
  const answer = await handle.get({ ...abortable(), expand: "all" });
  const shapes = await loadShapes(answer);
  switchNotes(target);
  closeLocalTable();
  update({ ...NOTHING_BEGUN, revision: 0, step: "sew", tool: "pick", fabric: target.fabric });
  showAnswer(answer, shapes);
  localTable();
  await checkPlaces();
}
