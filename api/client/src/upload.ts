import { correctionMayApply } from "./correction.js";
import { SelvageError } from "./errors.js";
import { sha256Hex } from "./hash.js";
import type { Mesh, operations } from "./schema.js";
import { type Api, type CallOptions, dataOf, fetchThrough } from "./transport.js";
import { sendWithProgress } from "./xhr.js";

/** A file's content: a File, bytes, or text. */
export type UploadSource = Blob | ArrayBuffer | ArrayBufferView | string;

export interface UploadProgress {
  /** `reading`: all is sent, and the daemon reads the file. A known file ends after `hashing`. */
  phase: "hashing" | "sending" | "reading";
  /** Bytes sent. */
  loaded: number;
  total: number;
}

type UploadQuery = NonNullable<operations["uploadMesh"]["parameters"]["query"]>;

export interface SendOptions extends CallOptions {
  /** Steps within `sending`, and `reading`, come only in browsers. */
  onProgress?: ((progress: UploadProgress) => void) | undefined;
}

export interface UploadOptions extends UploadQuery, SendOptions {
  /** False sends the file without asking first whether the daemon has it. */
  hashFirst?: boolean | undefined;
}

export async function upload(
  api: Api,
  source: UploadSource,
  options: UploadOptions,
): Promise<Mesh> {
  const { signal, onProgress, hashFirst = true, weld, format } = options;
  const file = toBlob(source);
  const total = file.size;

  const idIsHash = format === undefined && (weld === undefined || weld === "exact");
  if (hashFirst && idIsHash) {
    onProgress?.({ phase: "hashing", loaded: 0, total });
    const known = await findMesh(api, await sha256Hex(file, signal), signal);
    if (known && !(await correctionMayApply(file, known.format))) {
      return known;
    }
  }

  const params = { query: { weld, format } };
  return dataOf(api.POST("/v1/meshes", { params, ...startSending(api, file, options) }));
}

/** The members of a call that send a file as its body, and report the progress. */
export function startSending(api: Api, file: Blob, { onProgress, signal }: SendOptions) {
  const total = file.size;
  onProgress?.({ phase: "sending", loaded: 0, total });
  const report = (loaded: number): void =>
    onProgress?.({ phase: loaded < total ? "sending" : "reading", loaded, total });
  const canReport = onProgress !== undefined && typeof XMLHttpRequest !== "undefined";
  return {
    headers: { "Content-Type": "application/octet-stream" },
    body: file,
    bodySerializer: () => file,
    fetch: canReport
      ? fetchThrough(api, (request, onSign) =>
          sendWithProgress(request, file, (loaded) => {
            onSign();
            report(loaded);
          }),
        )
      : undefined,
    signal,
  };
}

export function toBlob(source: UploadSource): Blob {
  if (source instanceof Blob) {
    return source;
  }
  // A Blob would take any other object as the text "[object Object]".
  if (typeof source === "string" || source instanceof ArrayBuffer || ArrayBuffer.isView(source)) {
    return new Blob([source as BlobPart]);
  }
  throw new TypeError("Upload a Blob, bytes or text. For a geometry, pass JSON.stringify of it.");
}

async function findMesh(api: Api, id: string, signal?: AbortSignal): Promise<Mesh | undefined> {
  try {
    return await dataOf(api.GET("/v1/meshes/{id}", { params: { path: { id } }, signal }));
  } catch (error) {
    // A token does not see its tenant's other meshes; uploading one gives it access.
    if (error instanceof SelvageError && ["not_found", "forbidden"].includes(error.code)) {
      return undefined;
    }
    throw error;
  }
}
