// What a pattern draws on a piece: its outline, notches, grain and inner lines.

import type { Marks } from "selvage-client";
import { Vector3 } from "three";
import { centreOf, meshBox, sizeOf, vector } from "../geometry.ts";
import type { Shape } from "../state.ts";
import type { Surface } from "./surface.ts";

const OUT_OF_TABLE = new Vector3(0, 0, 1);

/** A short stroke across the outline at each notch. */
function notchStrokes({ loops, record }: Shape, marks: Marks): Vector3[][] {
  const notches = new Set(marks.notches);
  const reach = Math.sqrt(record.area) / 65;
  return loops.flatMap(({ edges, points }) =>
    edges.flatMap(({ v1 }, index) => {
      if (!notches.has(v1)) {
        return [];
      }
      const at = vector(points[index]);
      const across = vector(points[index + 1])
        .sub(at)
        .cross(OUT_OF_TABLE)
        .setLength(reach);
      return [[at.clone().add(across), at.clone().sub(across)]];
    }),
  );
}

/** An arrow through the piece's middle. Its head is the end that goes up on the body. */
function grainArrow({ record }: Shape, { grain }: Marks): Vector3[][] {
  const box = meshBox(record);
  const size = sizeOf(box);
  const way = new Vector3(grain[0], grain[1], 0).normalize();
  const length = 0.28 * Math.min(size.x / Math.abs(way.x), size.y / Math.abs(way.y));
  const tip = centreOf(box).addScaledVector(way, length);
  const tail = centreOf(box).addScaledVector(way, -length);
  const barb = (angle: number): Vector3 =>
    tip.clone().addScaledVector(way.clone().applyAxisAngle(OUT_OF_TABLE, angle), -length / 7);
  return [
    [tail, tip],
    [barb(0.45), tip, barb(-0.45)],
  ];
}

export function drawOutline({ shape, lines }: Surface, colour: string, width: number): void {
  const loops = shape.loops.map((loop) => loop.points.map(vector));
  lines.paths(loops, { colour, width });
}

export function drawMarks({ shape, lines }: Surface): void {
  const { marks } = shape.record;
  if (marks) {
    const inner = marks.lines.map((line) => line.map(vector));
    lines.paths(notchStrokes(shape, marks), { colour: "ink", width: 2, onTop: true });
    lines.paths([...inner, ...grainArrow(shape, marks)], { colour: "faint", width: 1.2 });
  }
}
