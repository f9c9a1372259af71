// Draws the garment: as it settles, as it is worn, or coloured by its fit.

import type { DrapeMaps } from "selvage-client";
import { Group } from "three";
import { type Shape, type State, state } from "../state.ts";
import { convert } from "../units.ts";
import { unitOfGarment } from "../work/session.ts";
import { FABRIC_COLOURS, tightnessRamp } from "./palette.ts";
import { drawOutline } from "./piece-lines.ts";
import { Surface } from "./surface.ts";

/** The ends of the legend: cloth this far from the body is loose, and this stretched is tight. */
const LOOSE_CENTIMETRES = 2.5;
const TIGHT_STRAIN = 0.15;
/** Where cloth that touches the body without stretching lies in the legend. */
const TOUCHING = 1 / 3;

/** Each vertex's share of its triangles' strains. */
function strainsAtVertices({ indices, positions }: Shape, strain: number[]): Float32Array {
  const sums = new Float32Array(positions.length / 3);
  const counts = new Uint16Array(sums.length);
  for (const [corner, vertex] of indices.entries()) {
    sums[vertex] += strain[Math.floor(corner / 3)];
    counts[vertex]++;
  }
  return sums.map((sum, vertex) => sum / Math.max(counts[vertex], 1));
}

function fitColours(shape: Shape, { strain, clearance }: DrapeMaps): Float32Array {
  const colours = new Float32Array(shape.positions.length);
  const colourOf = tightnessRamp();
  const loose = convert(LOOSE_CENTIMETRES, "cm", unitOfGarment() ?? "cm");
  for (const [vertex, stretch] of strainsAtVertices(shape, strain).entries()) {
    const nearness = Math.min(Math.max(1 - (clearance?.[vertex] ?? loose) / loose, 0), 1);
    const tightness = TOUCHING * nearness + (1 - TOUCHING) * Math.min(stretch / TIGHT_STRAIN, 1);
    colourOf(tightness).toArray(colours, vertex * 3);
  }
  return colours;
}

export function shownGarment(): State["settling"] | State["result"] {
  return state.step === "wear" ? (state.settling ?? state.result) : null;
}

export class ResultView extends Group {
  #surface: Surface | null = null;

  draw(): void {
    const garment = shownGarment();
    if (garment?.shape !== this.#surface?.shape) {
      this.#surface?.discard();
      this.#surface = garment && new Surface(garment.shape, "garment");
    }
    if (!garment || !this.#surface) {
      return;
    }
    this.add(this.#surface);
    const maps = "maps" in garment && state.showsFit ? garment.maps : null;
    this.#surface.dye(maps ? fitColours(garment.shape, maps) : FABRIC_COLOURS[state.fabric]);
    if ("positions" in garment) {
      this.#surface.reshape(garment.positions);
    } else if (!garment.maps && this.#surface.lines.children.length === 0) {
      drawOutline(this.#surface, "ink", 3);
    }
  }
}
