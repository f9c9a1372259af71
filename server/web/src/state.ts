// What the page knows. The server owns the garment; this is its last answer, plus what the user is
// in the middle of. Views subscribe, and draw from it alone.

import type {
  DrapeMaps,
  DrapeWarning,
  EdgeList,
  Fabric,
  Loop,
  Mesh,
  PlacingWarning,
  Seam,
  SewWarning,
  Unit,
  Vector,
} from "selvage-client";

export type Step = "sew" | "place" | "wear";
export type Tool = "pick" | "ends" | "move" | "turn";
export type Side = "a" | "b";
export type FabricName = Extract<Fabric, string>;

export const FABRICS: FabricName[] = ["cotton", "jersey", "silk", "wool", "denim"];

/** A stored mesh, ready to draw. */
export interface Shape {
  record: Mesh;
  loops: Loop[];
  /** Positions are relative to this, so that float32 holds a mesh far from the origin. */
  centre: Vector;
  positions: Float32Array;
  indices: Uint32Array;
}

/** What the API calls a panel. */
export interface Piece {
  shape: Shape;
  /** Its place on the table, and its place round the body. */
  table: number[];
  transform: number[];
  placed: boolean;
  /** How many pieces came to the garment before it. It chooses the colour. */
  ordinal: number;
}

/** A place on a piece's outline. */
export interface Spot {
  piece: string;
  edge: number;
  t: number;
  point: Vector;
}

export interface Result {
  shape: Shape;
  warnings: (DrapeWarning | SewWarning)[];
  /** Null if the seams were only joined, and not draped. */
  maps: DrapeMaps | null;
}

export interface State {
  // The session, whose points are those on the table. These are maps, since a user's name such as
  // `constructor` is no safe key of an object.
  revision: number;
  unit: Unit | null;
  pieces: Map<string, Piece>;
  lists: Map<string, EdgeList>;
  seams: Map<string, Seam>;
  body: { shape: Shape; transform: number[] } | null;
  history: { undo: boolean; redo: boolean };
  /** How many seams the server would make where pieces touch. */
  touching: number;
  /** The seams whose pieces cannot meet from their places round the body. */
  unreachable: PlacingWarning[];
  result: Result | null;

  link: "up" | "slow" | "down";
  /** Long work, which the user can cancel. `share` is null while the progress is unknown. */
  task: { text: string; share: number | null } | null;
  /** The cloth as it is draped. */
  settling: { shape: Shape; positions: Float32Array } | null;

  /** Counts the times that the page has laid the table out, after each of which it is fitted. */
  layouts: number;
  step: Step;
  tool: Tool;
  /** The side that the next border joins. */
  extending: { seam: string; side: Side } | null;
  /** A border as a drag has it so far. */
  gathering: { name: string; list: EdgeList } | null;
  firstEnd: Spot | null;
  selectedSeam: string | null;
  selectedPiece: string | null;
  /** Where a dragged piece is drawn, until the server has it. */
  moving: { piece: string; placement: number[] } | null;
  fabric: FabricName;
  showsFit: boolean;
}

export const NOTHING_BEGUN = {
  extending: null,
  gathering: null,
  firstEnd: null,
  moving: null,
  selectedSeam: null,
  selectedPiece: null,
} satisfies Partial<State>;

const current: State = {
  ...NOTHING_BEGUN,
  revision: 0,
  unit: null,
  pieces: new Map(),
  lists: new Map(),
  seams: new Map(),
  body: null,
  history: { undo: false, redo: false },
  touching: 0,
  unreachable: [],
  result: null,
  link: "up",
  task: null,
  settling: null,
  layouts: 0,
  step: "sew",
  tool: "pick",
  fabric: "cotton",
  showsFit: false,
};

type Listener = (changed: (keyof State)[]) => void;
const listeners: Listener[] = [];

export const state: Readonly<State> = current;

export function update(changes: Partial<State>): void {
  Object.assign(current, changes);
  for (const listener of listeners) {
    listener(Object.keys(changes) as (keyof State)[]);
  }
}

export function subscribe(listener: Listener): void {
  listeners.push(listener);
}

export function listsOf({ a, b }: Seam): string[] {
  return [...a, ...b];
}

export function seamOf(list: string): string | undefined {
  return [...state.seams].find(([, seam]) => listsOf(seam).includes(list))?.[0];
}

/** The lists that no seam uses. */
export function looseLists(): string[] {
  const used = new Set([...state.seams.values()].flatMap(listsOf));
  return [...state.lists.keys()].filter((name) => !used.has(name));
}

/** The border that the next one is sewn to. */
export function waitingList(): string | undefined {
  return looseLists().at(-1);
}

export function unplacedPieces(): string[] {
  return [...state.pieces].filter(([, { placed }]) => !placed).map(([name]) => name);
}

/** Where a piece is stored for the view that is showing. */
export function placementOf({ table, transform }: Piece): number[] {
  return state.step === "sew" ? table : transform;
}
