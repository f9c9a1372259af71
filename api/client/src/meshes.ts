import type {
  Boundary,
  Mesh,
  MeshExport,
  MeshPage,
  operations,
  RaycastRequest,
  RayResult,
  RayResults,
  SnapRequest,
  SnapResult,
} from "./schema.js";
import { type Api, type CallOptions, dataOf } from "./transport.js";
import { type UploadOptions, type UploadSource, upload } from "./upload.js";

type Query<Name extends keyof operations> = NonNullable<operations[Name]["parameters"]["query"]>;
type OneRay = Extract<RaycastRequest, { ray: unknown }>;
type ManyRays = Extract<RaycastRequest, { rays: unknown }>;

export type ExportFormat = NonNullable<Query<"exportMesh">["format"]>;
export type ExportOptions = Omit<Query<"exportMesh">, "format"> & CallOptions;

/** The stored meshes, and the queries on one mesh. */
export class Meshes {
  readonly #api: Api;

  constructor(api: Api) {
    this.#api = api;
  }

  /** Stores a mesh file. One that the daemon already has is not sent. */
  upload(file: UploadSource, options: UploadOptions = {}): Promise<Mesh> {
    return upload(this.#api, file, options);
  }

  get(id: string, { signal }: CallOptions = {}): Promise<Mesh> {
    return dataOf(this.#api.GET("/v1/meshes/{id}", { params: { path: { id } }, signal }));
  }

  list({ signal, ...query }: Query<"listMeshes"> & CallOptions = {}): Promise<MeshPage> {
    return dataOf(this.#api.GET("/v1/meshes", { params: { query }, signal }));
  }

  /** Keeps a mesh that was made with `keep: false`, so that it stays until it is deleted. */
  keep(id: string, { signal }: CallOptions = {}): Promise<Mesh> {
    return dataOf(this.#api.POST("/v1/meshes/{id}/keep", { params: { path: { id } }, signal }));
  }

  async delete(id: string, { signal }: CallOptions = {}): Promise<void> {
    await this.#api.DELETE("/v1/meshes/{id}", { params: { path: { id } }, signal });
  }

  /** Vertices and triangles to draw, numbered as in every other answer. */
  geometry(id: string, { signal, ...query }: ExportOptions = {}): Promise<MeshExport> {
    const params = { path: { id }, query };
    const call = this.#api.GET("/v1/meshes/{id}/export", { params, signal });
    return dataOf(call) as Promise<MeshExport>;
  }

  /** The mesh as a file. */
  export(
    id: string,
    format: ExportFormat,
    { signal, ...query }: ExportOptions = {},
  ): Promise<Blob> {
    const params = { path: { id }, query: { ...query, format } };
    return dataOf(this.#api.GET("/v1/meshes/{id}/export", { params, signal, parseAs: "blob" }));
  }

  boundary(
    id: string,
    { signal, ...query }: Query<"getBoundary"> & CallOptions = {},
  ): Promise<Boundary> {
    const params = { path: { id }, query };
    return dataOf(this.#api.GET("/v1/meshes/{id}/boundary", { params, signal }));
  }

  raycast(id: string, body: OneRay, options?: CallOptions): Promise<RayResult>;
  raycast(id: string, body: ManyRays, options?: CallOptions): Promise<RayResults>;
  raycast(id: string, body: RaycastRequest, { signal }: CallOptions = {}) {
    const params = { path: { id } };
    return dataOf(this.#api.POST("/v1/meshes/{id}/raycast", { params, body, signal }));
  }

  snap(id: string, body: SnapRequest, { signal }: CallOptions = {}): Promise<SnapResult> {
    const params = { path: { id } };
    return dataOf(this.#api.POST("/v1/meshes/{id}/snap", { params, body, signal }));
  }
}
