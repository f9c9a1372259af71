// Reads the server's answers as three.js values, for drawing.

import type { EdgeList, Loop, Mesh, Vector } from "selvage-client";
import { Box3, Matrix4, Vector3 } from "three";
import type { Shape, Spot } from "./state.ts";

export function vector(point: Vector): Vector3 {
  return new Vector3().fromArray(point);
}

export function matrix(elements: readonly number[]): Matrix4 {
  return new Matrix4().fromArray(elements);
}

export function meshBox(record: Mesh): Box3 {
  return new Box3(vector(record.bounds.min), vector(record.bounds.max));
}

export function placedBox({ record }: Shape, placement: readonly number[]): Box3 {
  return meshBox(record).applyMatrix4(matrix(placement));
}

export function union(boxes: Box3[]): Box3 {
  return boxes.reduce((all, box) => all.union(box), new Box3());
}

export function centreOf(box: Box3): Vector3 {
  return box.getCenter(new Vector3());
}

export function sizeOf(box: Box3): Vector3 {
  return box.getSize(new Vector3());
}

/** Whether the box has next to no depth. */
export function isFlat(box: Box3): boolean {
  const size = sizeOf(box);
  return size.z <= size.length() * 1e-4;
}

/** The same motion, with `pivot` in place of the origin. */
export function about(pivot: Vector3, motion: Matrix4): Matrix4 {
  return new Matrix4()
    .makeTranslation(pivot)
    .multiply(motion)
    .multiply(new Matrix4().makeTranslation(pivot.clone().negate()));
}

/** The point at a share of a polyline's length, and the step of the polyline that holds it. */
export function along(points: Vector3[], share: number): { point: Vector3; step: Vector3 } {
  const steps = points.slice(1).map((point, index) => point.clone().sub(points[index]));
  let left = share * steps.reduce((sum, step) => sum + step.length(), 0);
  let index = 0;
  while (index < steps.length - 1 && left > steps[index].length()) {
    left -= steps[index++].length();
  }
  const step = steps[index];
  return { point: step.clone().setLength(left).add(points[index]), step };
}

export function covers(list: EdgeList, { piece, edge, t }: Spot): boolean {
  const listedT = list.reversed ? 1 - t : t;
  return (
    list.panel === piece &&
    list.edges.some(
      ({ id }, index) =>
        id === edge &&
        (index > 0 || listedT >= list.start_t) &&
        (index < list.count - 1 || listedT <= list.end_t),
    )
  );
}

/** The indices of a loop's edges, grouped from each of the server's corners to the next. */
export function sidesOf({ edges, corners, closed }: Loop): number[][] {
  const isCorner = new Set(corners);
  const sides: number[][] = [];
  for (const [index, { v1 }] of edges.entries()) {
    if (index === 0 || isCorner.has(v1)) {
      sides.push([]);
    }
    sides[sides.length - 1].push(index);
  }
  if (closed && sides.length > 1 && !isCorner.has(edges[0].v1)) {
    sides[0].unshift(...(sides.pop() ?? []));
  }
  return sides;
}

/** The spot at `t` along one of a loop's edges, on a piece that lies at `table`. */
export function spotOn(piece: string, table: number[], loop: Loop, index: number, t: number): Spot {
  const point = vector(loop.points[index]).lerp(vector(loop.points[index + 1]), t);
  return {
    piece,
    edge: loop.edges[index].id,
    t,
    point: point.applyMatrix4(matrix(table)).toArray(),
  };
}
