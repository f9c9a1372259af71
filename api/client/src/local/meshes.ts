import type { Meshes } from "../meshes.js";
import type { Boundary, Mesh, MeshExport } from "../schema.js";
import type { PickingModule } from "./module.js";

/** The daemon's meshes that a module holds. */
export class MeshCopies {
  readonly #meshes: Meshes;
  readonly #module: PickingModule;
  readonly #maxTriangles: number;
  readonly #records = new Map<string, Mesh>();

  constructor(meshes: Meshes, module: PickingModule, maxTriangles: number) {
    this.#meshes = meshes;
    this.#module = module;
    this.#maxTriangles = maxTriangles;
  }

  has(ids: string[]): boolean {
    return ids.every((id) => this.#records.has(id));
  }

  /** Copies those of `ids` that are missing, and frees all others. */
  async holdOnly(ids: string[], signal: AbortSignal): Promise<void> {
    for (const id of this.#records.keys()) {
      if (!ids.includes(id)) {
        this.#module.removeMesh(id);
        this.#records.delete(id);
      }
    }
    const missing = ids.filter((id) => !this.#records.has(id));
    const records = await Promise.all(missing.map((id) => this.#meshes.get(id, { signal })));
    this.#checkSize([...this.#records.values(), ...records]);
    // No copy may still be running when the next call starts.
    const copies = await Promise.allSettled(records.map((record) => this.#copy(record, signal)));
    for (const copy of copies) {
      if (copy.status === "rejected") {
        throw copy.reason;
      }
    }
  }

  #checkSize(records: Mesh[]): void {
    const triangles = records.reduce((sum, record) => sum + record.triangle_count, 0);
    if (triangles > this.#maxTriangles) {
      throw new RangeError(
        `The panels have ${triangles} triangles, and maxTriangles is ${this.#maxTriangles}.`,
      );
    }
  }

  async #copy(record: Mesh, signal: AbortSignal): Promise<void> {
    const [geometry, boundary] = await Promise.all([
      this.#meshes.geometry(record.id, { signal }),
      this.#meshes.boundary(record.id, { signal }),
    ]);
    this.#module.addMesh(record, arraysOf(record, geometry, boundary));
    this.#records.set(record.id, record);
  }
}

function arraysOf({ marks }: Mesh, geometry: MeshExport, { loops }: Boundary) {
  const { vertices, triangles, uv, corner_uv } = geometry;
  const edges = loops.flatMap((loop) => loop.edges);
  return [
    new Float64Array(vertices.flat()),
    new Float64Array((uv ?? corner_uv ?? []).flat()),
    new Uint32Array(triangles.flat()),
    Uint32Array.from(corner_uv?.keys() ?? []),
    new Uint32Array(edges.flatMap(({ v1, v2, triangle }) => [v1, v2, triangle])),
    new Uint32Array(loops.flatMap((loop) => [loop.edges.length, Number(loop.closed)])),
    new Uint32Array(marks?.corners ?? []),
    new Uint32Array(marks?.notches ?? []),
  ];
}
