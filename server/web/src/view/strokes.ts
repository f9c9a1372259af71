// Lines of a fixed width in pixels, which WebGL's own lines cannot be.

import { DoubleSide, Group, type Vector3 } from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import { themeColour } from "./palette.ts";

export interface Pen {
  /** The name of a colour in the style sheet. */
  colour: string;
  width: number;
  opacity?: number;
  /** Shows over wider lines. */
  onTop?: boolean;
}

const materials = new Map<string, LineMaterial>();

function materialOf({ colour, width, opacity = 1 }: Pen): LineMaterial {
  const key = `${colour} ${width} ${opacity}`;
  const material =
    materials.get(key) ??
    new LineMaterial({
      color: themeColour(colour),
      linewidth: width,
      opacity,
      transparent: true,
      depthWrite: false,
      // A mirrored piece's lines would be culled otherwise.
      side: DoubleSide,
      forceSinglePass: true,
    });
  materials.set(key, material);
  return material;
}

export class Strokes extends Group {
  /** Wider lines cover narrower ones. */
  paths(paths: Vector3[][], pen: Pen): void {
    const ends = paths.flatMap((path) => path.slice(1).flatMap((end, index) => [path[index], end]));
    if (ends.length === 0) {
      return;
    }
    const origin = ends[0];
    const positions = ends.flatMap(({ x, y, z }) => [x - origin.x, y - origin.y, z - origin.z]);
    const geometry = new LineSegmentsGeometry().setPositions(positions);
    const lines = new LineSegments2(geometry, materialOf(pen));
    lines.position.copy(origin);
    lines.renderOrder = pen.onTop ? 100 : pen.width;
    this.add(lines);
  }

  erase(): void {
    for (const child of this.children) {
      (child as LineSegments2).geometry.dispose();
    }
    this.clear();
  }
}
