import { responseError } from "../errors.js";

/** The module's address, which may be relative in a page, or its bytes, or the compiled module. */
export type WasmSource = string | URL | ArrayBuffer | ArrayBufferView | WebAssembly.Module;

/** wasm/module.h describes these. */
interface Exports {
  malloc(size: number): number;
  free(address: number): void;
  run_request(pattern: number, name: number, target: number, body: number): number;
  answer_bytes(): number;
  answer_size(): number;
  accept_edits(revision: number): void;
  discard_edits(): void;
  stage_array(array: number, bytes: number): number;
  add_mesh(record: number): number;
  clear_staged_arrays(): void;
  remove_mesh(id: number): void;
}

export interface LocalRequest {
  /** As in the OpenAPI file. */
  route: string;
  name?: string;
  query?: Record<string, string | undefined>;
  json: string;
}

const PAGE_BYTES = 65536;
const INITIAL_PAGES = 32;
/** With more, addresses would come out negative. */
const MOST_PAGES = 32768;
const WASI_NOT_SUPPORTED = 52;

/** The C library refers to a few system calls, for messages that the module never prints. */
const NO_SYSTEM = new Proxy({}, { get: () => () => WASI_NOT_SUPPORTED });

const encoder = new TextEncoder();
const decoder = new TextDecoder();

class OutOfMemory extends Error {
  constructor() {
    super("The module for local picking is out of memory.");
  }
}

/** An instance of picking.wasm. A refusal is thrown as the daemon's would be. */
export class PickingModule {
  readonly #exports: Exports;
  readonly #memory: WebAssembly.Memory;

  private constructor(instance: WebAssembly.Instance, memory: WebAssembly.Memory) {
    this.#exports = instance.exports as unknown as Exports;
    this.#memory = memory;
  }

  static async load(source: WasmSource, maxBytes: number): Promise<PickingModule> {
    const maximum = Math.min(Math.floor(maxBytes / PAGE_BYTES), MOST_PAGES);
    const memory = new WebAssembly.Memory({ initial: INITIAL_PAGES, maximum });
    const format_number = (value: number, address: number) => formatNumber(value, memory, address);
    const imports = { env: { memory }, host: { format_number }, wasi_snapshot_preview1: NO_SYSTEM };
    return new PickingModule(await WebAssembly.instantiate(await compile(source), imports), memory);
  }

  /** Edits stay until `accept` or `discard`. */
  request<Answer>({ route, name = "", query = {}, json }: LocalRequest): Answer {
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    const target = `?${given.map(([key, value]) => `${key}=${value}`).join("&")}`;
    const texts = [route, encodeURIComponent(name), target, json];
    this.#check(this.#callWithTexts(this.#exports.run_request, texts));
    return JSON.parse(this.#answer());
  }

  accept(revision: number): void {
    this.#exports.accept_edits(revision);
  }

  discard(): void {
    this.#exports.discard_edits();
  }

  /** `arrays` are in the order of the enum `mesh_array`. */
  addMesh(record: object, arrays: (Float64Array | Uint32Array)[]): void {
    try {
      for (const [index, { buffer, byteLength }] of arrays.entries()) {
        if (byteLength > 0) {
          this.#write(this.#exports.stage_array(index, byteLength), new Uint8Array(buffer));
        }
      }
      this.#check(this.#callWithTexts(this.#exports.add_mesh, [JSON.stringify(record)]));
    } finally {
      this.#exports.clear_staged_arrays();
    }
  }

  removeMesh(id: string): void {
    this.#callWithTexts(this.#exports.remove_mesh, [id]);
  }

  #callWithTexts<Result>(call: (...addresses: number[]) => Result, texts: string[]): Result {
    const addresses: number[] = [];
    try {
      for (const text of texts) {
        const bytes = encoder.encode(`${text}\0`);
        const address = this.#exports.malloc(bytes.length);
        this.#write(address, bytes);
        addresses.push(address);
      }
      return call(...addresses);
    } finally {
      for (const address of addresses) {
        this.#exports.free(address);
      }
    }
  }

  #write(address: number, bytes: Uint8Array): void {
    if (address === 0) {
      throw new OutOfMemory();
    }
    new Uint8Array(this.#memory.buffer).set(bytes, address);
  }

  #answer(): string {
    const { answer_bytes, answer_size } = this.#exports;
    return decoder.decode(new Uint8Array(this.#memory.buffer, answer_bytes(), answer_size()));
  }

  #check(status: number): void {
    if (status === 503) {
      throw new OutOfMemory();
    }
    if (status >= 400) {
      throw responseError(new Response(null, { status }), this.#answer());
    }
  }
}

async function compile(source: WasmSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) {
    return source;
  }
  if (typeof source !== "string" && !(source instanceof URL)) {
    return WebAssembly.compile(source as BufferSource);
  }
  const response = await fetch(source);
  if (!response.ok) {
    throw new Error(`The module for local picking is not at ${source}: HTTP ${response.status}.`);
  }
  // Streaming would insist on the content type, which many static servers get wrong.
  return WebAssembly.compile(await response.arrayBuffer());
}

function formatNumber(value: number, memory: WebAssembly.Memory, address: number): number {
  const text = Object.is(value, -0) ? "-0.0" : String(value);
  const bytes = new Uint8Array(memory.buffer);
  for (let i = 0; i < text.length; i++) {
    bytes[address + i] = text.charCodeAt(i);
  }
  return text.length;
}
