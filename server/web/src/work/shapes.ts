import type { Vector } from "selvage-client";
import { centreOf, meshBox } from "../geometry.ts";
import type { Shape } from "../state.ts";
import { abortable, patientServer } from "./server.ts";

export function positionsAbout(centre: Vector, vertices: Vector[]): Float32Array {
  const positions = new Float32Array(vertices.length * 3);
  for (let index = 0; index < positions.length; index++) {
    positions[index] = vertices[Math.floor(index / 3)][index % 3] - centre[index % 3];
  }
  return positions;
}

/** Fetches what is drawn of a mesh: the server's export, whose numbering every answer uses. */
export async function loadShape(id: string): Promise<Shape> {
  const { meshes } = patientServer();
  const [record, { loops }, { vertices, triangles }] = await Promise.all([
    meshes.get(id, abortable()),
    meshes.boundary(id, abortable()),
    meshes.geometry(id, abortable()),
  ]);
  const centre = centreOf(meshBox(record)).toArray();
  const indices = new Uint32Array(triangles.length * 3);
  for (const [index, triangle] of triangles.entries()) {
    indices.set(triangle, index * 3);
  }
  return { record, loops, centre, positions: positionsAbout(centre, vertices), indices };
}
