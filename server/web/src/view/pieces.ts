// Draws the pieces with their names, on the table or round the body.

import type { Vector } from "selvage-client";
import { type Box3, Group, type Raycaster, type Vector3 } from "three";
import { centreOf, matrix, placedBox, vector } from "../geometry.ts";
import { type Piece, placementOf, state } from "../state.ts";
import type { Marker } from "./markers.ts";
import { pieceColour } from "./palette.ts";
import { drawMarks, drawOutline } from "./piece-lines.ts";
import { Surface } from "./surface.ts";

function drawnPlacement(name: string, piece: Piece): number[] {
  return state.moving?.piece === name ? state.moving.placement : placementOf(piece);
}

export function isShown(piece: Piece): boolean {
  return state.step === "sew" || piece.placed || !state.body;
}

export function shownBoxes(): Box3[] {
  const shown = [...state.pieces.values()].filter(isShown);
  return shown.map((piece) => placedBox(piece.shape, placementOf(piece)));
}

/** Takes the server's points, which are on the table, to where their piece is drawn. */
export function drawnPoints(name: string, points: Vector[]): Vector3[] {
  const piece = state.pieces.get(name);
  if (!piece || !isShown(piece)) {
    return [];
  }
  const motion = matrix(drawnPlacement(name, piece)).multiply(matrix(piece.table).invert());
  return points.map((point) => vector(point).applyMatrix4(motion));
}

export class PiecesView extends Group {
  readonly #surfaces = new Map<string, { surface: Surface; selected: boolean }>();

  /** The nearest piece in the line of sight. */
  pieceAlong(sight: Raycaster): string | undefined {
    const hits = [...this.#surfaces]
      .map(([name, { surface }]) => ({ name, distance: surface.distanceAlong(sight) }))
      .filter(({ distance }) => distance < Infinity);
    return hits.sort((a, b) => a.distance - b.distance)[0]?.name;
  }

  draw(): Marker[] {
    const shown = new Map([...state.pieces].filter(([, piece]) => this.visible && isShown(piece)));
    for (const [name, { surface, selected }] of this.#surfaces) {
      if (shown.get(name)?.shape !== surface.shape || selected !== (name === state.selectedPiece)) {
        surface.discard();
        this.#surfaces.delete(name);
      }
    }
    return [...shown].flatMap(([name, piece]) => this.#drawPiece(name, piece));
  }

  #surfaceOf(name: string, { shape }: Piece): Surface {
    const known = this.#surfaces.get(name);
    if (known) {
      return known.surface;
    }
    const selected = name === state.selectedPiece;
    const surface = new Surface(shape, "piece");
    drawOutline(surface, selected ? "accent" : "muted", selected ? 3 : 1.6);
    drawMarks(surface);
    this.#surfaces.set(name, { surface, selected });
    this.add(surface);
    return surface;
  }

  #drawPiece(name: string, piece: Piece): Marker[] {
    const placement = drawnPlacement(name, piece);
    const surface = this.#surfaceOf(name, piece);
    // A move that the server has not stored looks provisional, and the body must show to be clicked.
    const isFaint = state.moving?.piece === name || state.step !== "sew";
    surface.place(matrix(placement));
    surface.dye(pieceColour(piece.ordinal), isFaint ? 0.72 : 1);

    const selected = name === state.selectedPiece;
    const subject = placedBox(piece.shape, placement);
    const kind = selected ? "name selected" : "name";
    // Round the body the pieces hide each other, and so would their names.
    const isNamed = state.step === "sew" || selected;
    return isNamed
      ? [{ point: centreOf(subject), kind, text: name, subject, whole: selected }]
      : [];
  }
}
