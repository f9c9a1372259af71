// Turns lists into seams, and edits both.

import type { EdgeList, Seam } from "selvage-client";
import { matrix, vector } from "../geometry.ts";
import { numberedName, type Side, state, update } from "../state.ts";
import { isOn, nextStep } from "./guide.ts";
import { change, refresh, type Step, session } from "./session.ts";

type Sides = Pick<Seam, Side | "flip" | "notches">;

function listNamed(name: string): EdgeList {
  const list = state.lists.get(name);
  if (!list) {
    throw new Error(`The session no longer has ${name}.`);
  }
  return list;
}

/** Whether a list runs anticlockwise round its panel, seen from the cloth's right side. */
function runsWithCloth(name: string): boolean {
  const { panel, reversed } = listNamed(name);
  const mirrored = matrix(state.panels.get(panel)?.transform ?? []).determinant() < 0;
  return reversed === mirrored;
}

async function amend(name: string, edit: (old: Seam) => Partial<Sides>, step: Step): Promise<void> {
  const old = state.seams.get(name);
  if (old) {
    const { a, b, flip, length_tolerance, notches = [] } = old;
    await session().putSeam(name, { a, b, flip, length_tolerance, notches, ...edit(old) }, step);
  }
}

/** Turns a list to run like a side, and puts it at the side's nearer end. */
async function lengthen(side: string[], name: string, step: Step): Promise<string[]> {
  if (side.length === 0) {
    return [name];
  }
  if (runsWithCloth(name) !== runsWithCloth(side[0])) {
    await session().reverseList(name, step);
    await refresh();
  }
  const gap = (from: string, to: string): number => {
    const { points } = listNamed(from);
    return vector(points[points.length - 1]).distanceTo(vector(listNamed(to).points[0]));
  };
  return gap(side[side.length - 1], name) <= gap(name, side[0]) ? [...side, name] : [name, ...side];
}

async function pair(draft: Record<Side, string[]>, step: Step, title?: string): Promise<void> {
  const sides: Record<Side, string[]> = { a: [], b: [] };
  for (const side of ["a", "b"] as const) {
    for (const name of draft[side]) {
      sides[side] = await lengthen(sides[side], name, step);
    }
  }
  const numbered = numberedName("seam", state.seams, state.seams.size + 1);
  const name = title && !state.seams.has(title) ? title : numbered;
  await session().putSeam(name, { ...sides, flip: "auto" }, step);
  update({ selectedSeam: name, selectedPanel: null });
}

/** Gives a loose list its place: in the side being extended, in a new seam, or in the draft. */
export async function takeList(name: string, step: Step): Promise<void> {
  await refresh();
  const guide = nextStep();
  const followed = guide && isOn(name, guide.target) ? guide : undefined;
  const joins = state.extending ?? followed?.joins;
  const { a, b } = state.draft;

  if (joins) {
    const side = await lengthen(state.seams.get(joins.seam)?.[joins.side] ?? [], name, step);
    await amend(joins.seam, () => ({ [joins.side]: side }), step);
    update({ extending: null, selectedSeam: joins.seam });
  } else if (a.includes(name) || b.includes(name)) {
    return;
  } else if (a.length === 0) {
    update({ draft: { a: [name], b }, selectedSeam: null });
  } else if (state.pairAtOnce) {
    await pair({ a, b: [...b, name] }, step, followed?.seam);
  } else {
    update({ draft: { a, b: [...b, name] } });
  }
}

export function newListName(): string {
  return numberedName("border", state.lists);
}

export function toggleInDraft(name: string, side: Side): void {
  const others = (each: Side): string[] => state.draft[each].filter((list) => list !== name);
  const draft = { a: others("a"), b: others("b") };
  if (!state.draft[side].includes(name)) {
    draft[side].push(name);
  }
  update({ draft });
}

export function pairDraft(): void {
  change(async (step) => {
    if (state.draft.a.length > 0 && state.draft.b.length > 0) {
      await pair(state.draft, step);
    }
  });
}

export function flipSeam(name: string): void {
  change((step) => amend(name, ({ flip }) => ({ flip: !flip }), step));
}

export function moveListEarlier(seam: string, side: Side, list: string): void {
  const reorder = (old: Seam): Partial<Sides> => {
    const names = old[side].filter((name) => name !== list);
    names.splice(Math.max(old[side].indexOf(list) - 1, 0), 0, list);
    return { [side]: names };
  };
  change((step) => amend(seam, reorder, step));
}

export function reverseList(name: string): void {
  change((step) => session().reverseList(name, step));
}

/** Takes lists out of their seams and deletes them. A seam that loses a whole side goes too. */
export async function dropLists(names: string[], step: Step): Promise<void> {
  const kept = (side: string[]): string[] => side.filter((name) => !names.includes(name));
  for (const [name, seam] of state.seams) {
    const [a, b] = [kept(seam.a), kept(seam.b)];
    if (a.length === 0 || b.length === 0) {
      await session().deleteSeam(name, step);
    } else if (a.length + b.length < seam.a.length + seam.b.length) {
      // The notches were those of the longer sides.
      await amend(name, () => ({ a, b, notches: [] }), step);
    }
  }
  for (const name of names.filter((list) => state.lists.has(list))) {
    await session().deleteList(name, step);
  }
}

export function deleteLists(names: string[]): void {
  change((step) => dropLists(names, step));
}
