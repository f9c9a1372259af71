import {
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  Group,
  type Matrix4,
  Mesh,
  MeshLambertMaterial,
  type Raycaster,
} from "three";
import type { Shape } from "../state.ts";
import { Strokes } from "./strokes.ts";

type Kind = "piece" | "garment" | "body";

function material(kind: Kind, flatShading: boolean): MeshLambertMaterial {
  const made = new MeshLambertMaterial({ side: DoubleSide, flatShading });
  // The offset sinks a piece a little, so that wide lines on it stay whole at a slant.
  made.polygonOffset = kind === "piece";
  made.polygonOffsetFactor = 2;
  made.polygonOffsetUnits = 8;
  if (kind !== "body") {
    // The wrong side is darker, as on real cloth.
    made.onBeforeCompile = (shader): void => {
      shader.fragmentShader = shader.fragmentShader.replace(
        "#include <color_fragment>",
        "#include <color_fragment>\nif (!gl_FrontFacing) diffuseColor.rgb *= 0.6;",
      );
    };
  }
  return made;
}

/** One mesh on the stage, and the lines that are drawn on it in its own space. */
export class Surface extends Group {
  readonly shape: Shape;
  readonly lines = new Strokes();
  readonly #geometry = new BufferGeometry();
  readonly #material: MeshLambertMaterial;
  readonly #mesh: Mesh;

  constructor(shape: Shape, kind: Kind) {
    super();
    this.shape = shape;
    this.matrixAutoUpdate = false;
    this.#geometry.setIndex(new BufferAttribute(shape.indices, 1));
    this.reshape(shape.positions);
    // Smooth normals cancel where neighbours face opposite ways.
    const { inconsistent_edges, duplicate_triangles } = shape.record.topology;
    this.#material = material(kind, inconsistent_edges + duplicate_triangles > 0);
    this.#mesh = new Mesh(this.#geometry, this.#material);
    this.#mesh.position.fromArray(shape.centre);
    this.add(this.#mesh, this.lines);
  }

  /** Moves the vertices. `positions` are relative to the shape's centre. */
  reshape(positions: Float32Array): void {
    if (this.#geometry.getAttribute("position")?.array !== positions) {
      this.#geometry.dispose();
      this.#geometry.setAttribute("position", new BufferAttribute(positions, 3));
      this.#geometry.computeVertexNormals();
      this.#geometry.computeBoundingSphere();
    }
  }

  place(transform: Matrix4): void {
    this.matrix.copy(transform);
    this.updateMatrixWorld(true);
  }

  /** How far along the line of sight the surface lies; Infinity if it is not in the way. */
  distanceAlong(sight: Raycaster): number {
    return sight.intersectObject(this.#mesh, false)[0]?.distance ?? Infinity;
  }

  /** Takes one colour, or red, green and blue for each vertex. */
  dye(colour: string | Float32Array, opacity = 1): void {
    const vertexColors = typeof colour !== "string";
    const transparent = opacity < 1;
    if (vertexColors) {
      this.#geometry.dispose();
      this.#geometry.setAttribute("color", new BufferAttribute(colour, 3));
    }
    const old = this.#material;
    old.needsUpdate = old.vertexColors !== vertexColors || old.transparent !== transparent;
    old.setValues({ color: vertexColors ? "white" : colour, vertexColors, transparent, opacity });
  }

  discard(): void {
    this.removeFromParent();
    this.lines.erase();
    this.#geometry.dispose();
    this.#material.dispose();
  }
}
