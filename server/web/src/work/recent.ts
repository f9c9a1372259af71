// The sessions that this browser has had open, and what the server does not keep of each.
// One that cannot be found stays in the list, since another key or store may still have it.

import type { Unit } from "selvage-client";
import type { FabricName } from "../state.ts";
import { forgetFile, recall, remember, watch } from "./memory.ts";

/** A pattern's pieces in one size and fineness. */
export interface Cut {
  size: string | null;
  /** The triangles' edge length, in centimetres. */
  spacing: number;
  /** Each piece's name in the file, and its mesh. */
  pieces: { name: string; mesh: string }[];
}

/** A pattern file, which is kept so that it can be cut again. */
export interface Source {
  /** Finds the file in the browser's storage. */
  key: string;
  name: string;
  /** The user's answer, if the file states no unit. */
  unit?: Unit | undefined;
  sizes: string[];
  cuts: Cut[];
}

export interface Notes {
  id: string;
  title: string;
  revision: number;
  usedAt: number;
  expiresAt?: string;
  isSample: boolean;
  /** The revision of the sample or the empty table as it came. Nothing is lost by leaving that. */
  freshAt: number;
  /** Pieces as they first came, which gives them their colours. */
  order: string[];
  sources: Source[];
  /** Each body's name, by its mesh. */
  bodies: Record<string, string>;
  fabric: FabricName;
  /** The user's answer, for a session that has no unit. */
  unit?: Unit;
}

export const BLANK_NOTES: Notes = {
  id: "",
  title: "",
  revision: 0,
  usedAt: 0,
  isSample: false,
  freshAt: -1,
  order: [],
  sources: [],
  bodies: {},
  fabric: "cotton",
};

const MOST_REMEMBERED = 30;

let open = BLANK_NOTES;
/** Stands in for storage that the browser refuses. */
let lastWritten: Notes[] | undefined;

/** Release 0.1.0 remembered one session. */
function fromFirstRelease(): Notes[] {
  const id = recall<{ id?: string }>("localStorage", "session")?.id;
  return id ? [{ ...BLANK_NOTES, id, title: "Earlier work" }] : [];
}

/** The newest first. */
export function recentSessions(): Notes[] {
  return recall<Notes[]>("localStorage", "recent") ?? lastWritten ?? fromFirstRelease();
}

/** Those of the session that is open. */
export function notes(): Readonly<Notes> {
  return open;
}

export function isUntouched({ revision, freshAt }: Notes): boolean {
  return revision === freshAt;
}

export function note(changes: Partial<Notes>): void {
  const before = recentSessions();
  open = { ...open, ...changes, usedAt: Date.now() };
  const others = before.filter((each) => each.id !== open.id && !isUntouched(each));
  lastWritten = [open, ...others].slice(0, MOST_REMEMBERED);
  remember("localStorage", "recent", lastWritten);

  const needed = new Set(lastWritten.flatMap(({ sources }) => sources.map(({ key }) => key)));
  for (const { key } of before.flatMap(({ sources }) => sources)) {
    if (!needed.has(key)) {
      forgetFile(key);
    }
  }
}

export function noteOrder(pieces: string[]): void {
  note({ order: [...new Set([...open.order, ...pieces])] });
}

export function switchNotes(to: Notes): void {
  open = to;
  remember("sessionStorage", "open", to.id);
}

/** The sessions to try at the start. A reload returns to the one that its own tab had. */
export function sessionsToResume(): Notes[] {
  const own = recall<string>("sessionStorage", "open");
  return recentSessions().toSorted((a, b) => Number(b.id === own) - Number(a.id === own));
}

/** Calls `listener` when another tab has changed the open session. */
export function onChangeElsewhere(listener: () => void): void {
  watch("recent", () => {
    const theirs = recentSessions().find(({ id }) => id === open.id);
    if (theirs && theirs.revision > open.revision) {
      open = theirs;
      listener();
    }
  });
}
