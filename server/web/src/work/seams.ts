// Turns borders into seams, and edits both. The server orders and directs a seam's borders.

import type { Change, ListInput, SeamInput } from "selvage-client";
import { nextSeamNumber, numberedName, seamName, seamNumber, seamTitle } from "../names.ts";
import { listsOf, type Side, type Spot, seamOf, state, update, waitingList } from "../state.ts";
import { askForName } from "../ui/dialogs.ts";
import { count } from "../ui/format.ts";
import { notify } from "../ui/notices.ts";
import { act, change } from "./actions.ts";
import { guideAt } from "./guide.ts";
import { notes } from "./recent.ts";
import { server } from "./server.ts";
import { asShown, edit, refresh } from "./session.ts";

export function putSeam(name: string, sides: Record<Side, string[]>): Change {
  const value: SeamInput = { ...sides, order: "auto", notches: "auto" };
  return { op: "put", kind: "seam", name, value };
}

export function newListName(): string {
  return numberedName("border", state.lists, state.lists.size + 1);
}

/** The seam that a border goes into: the one being extended, or a new one with the waiting border. */
function seamFor(list: string, at: Spot): [string, Record<Side, string[]>] | undefined {
  const guide = guideAt(at);
  const joins = state.extending ?? guide?.joins;
  const old = joins && state.seams.get(joins.seam);
  if (joins && old) {
    return [joins.seam, { a: old.a, b: old.b, [joins.side]: [...old[joins.side], list] }];
  }
  const waiting = waitingList();
  return waiting && waiting !== list
    ? [seamName(nextSeamNumber(), guide?.title), { a: [waiting], b: [list] }]
    : undefined;
}

/** Sews a border that was picked at `at`, or leaves it waiting. `value` makes it, if it is new. */
export async function takeBorder(
  name: string,
  at: Spot,
  value?: ListInput,
  after?: Parameters<typeof edit>[1],
): Promise<void> {
  const seam = seamFor(name, at);
  const changes: Change[] = value ? [{ op: "put", kind: "list", name, value }] : [];
  if (seam) {
    changes.push(putSeam(...seam));
  }
  await (changes.length > 0 ? edit(changes, after) : refresh());
  update({ selectedSeam: seam?.[0] ?? null, selectedPiece: null, extending: null });
}

export function selectSeam(name: string | null): void {
  update({ step: "sew", selectedSeam: name, selectedPiece: null, extending: null });
}

export function extendSide(seam: string, side: Side): void {
  const tool = state.tool === "ends" ? "ends" : "pick";
  update({ step: "sew", selectedSeam: seam, extending: { seam, side }, tool });
}

function amend(name: string, amendment: (old: SeamInput & { flip: boolean }) => SeamInput): void {
  change(() => {
    const seam = state.seams.get(name);
    if (!seam) {
      return [];
    }
    const { a, b, flip, length_tolerance, notches = [] } = seam;
    const value = amendment({ a, b, flip, length_tolerance, notches });
    return [{ op: "put", kind: "seam", name, value }];
  });
}

export function flipSeam(name: string): void {
  amend(name, (old) => ({ ...old, flip: !old.flip }));
}

/** Cures a twist, whether the seam is flipped or one of its borders runs the wrong way. */
export function straightenSeam(name: string): void {
  amend(name, ({ flip: _, ...old }) => ({ ...old, order: "auto" }));
}

export function moveBorderEarlier(seam: string, side: Side, list: string): void {
  amend(seam, (old) => {
    const names = [old[side]].flat();
    const index = names.indexOf(list);
    return { ...old, [side]: names.toSpliced(index, 1).toSpliced(Math.max(index - 1, 0), 0, list) };
  });
}

export function reverseBorder(name: string): void {
  change(() => (state.lists.has(name) ? [{ op: "reverse", kind: "list", name }] : []));
}

/** Deletes borders. A seam that loses a whole side goes too, with its other side. */
export function deletionOf(names: string[]): Change[] {
  const isLost = (side: string[]): boolean => side.every((name) => names.includes(name));
  const broken = [...state.seams.values()].filter(({ a, b }) => isLost(a) || isLost(b));
  return [...new Set([...names, ...broken.flatMap(listsOf)])]
    .filter((name) => state.lists.has(name))
    .map((name) => ({ op: "delete", kind: "list", name, cascade: true }));
}

export function deleteBorders(names: string[]): void {
  change(() => deletionOf(names));
}

export function renameSeam(name: string): void {
  act(async () => {
    const title = await askForName("Rename the seam", seamTitle(name), () => false);
    if (title !== undefined) {
      const to = seamName(seamNumber(name) ?? nextSeamNumber(), title);
      await edit([{ op: "rename", kind: "seam", name, to }]);
      selectSeam(to);
    }
  });
}

export function sewTouchingPieces(): void {
  act(async () => {
    const { seams } = await server().session(notes().id).findSeams({ apply: true }, asShown());
    await refresh();
    const made = `${count(seams.length, "seam")} made where pieces touch.`;
    notify("info", seams.length > 0 ? made : "No free borders touch each other.");
  });
}

export function seamsOn(piece: string): Set<string> {
  const lists = [...state.lists].filter(([, { panel }]) => panel === piece);
  return new Set(lists.flatMap(([name]) => seamOf(name) ?? []));
}

export function piecesIn(seam: string): Set<string> {
  const sewn = state.seams.get(seam);
  return new Set((sewn ? listsOf(sewn) : []).flatMap((name) => state.lists.get(name)?.panel ?? []));
}

/** The share of a piece's seams to others that cannot close from where the pieces are. */
export function unreachableShare(piece: string): number {
  const joins = [...seamsOn(piece)].filter((seam) => piecesIn(seam).size > 1);
  const failing = state.unreachable.filter(({ seam }) => joins.includes(seam));
  return failing.length / Math.max(joins.length, 1);
}
