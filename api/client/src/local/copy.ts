import type { Selvage } from "../client.js";
import { SelvageError } from "../errors.js";
import type { Session, SessionList } from "../schema.js";
import { MeshCopies } from "./meshes.js";
import { type LocalRequest, PickingModule, type WasmSource } from "./module.js";
import { LIST, SessionWatch } from "./watch.js";

export interface LocalOptions {
  /** The module. Without it, the daemon answers everything. */
  wasm?: WasmSource | undefined;
  /** The daemon answers for a session whose meshes have more triangles. Default: 500,000. */
  maxTriangles?: number | undefined;
  /** The most memory that the module may take. Default: 512 MiB. */
  maxBytes?: number | undefined;
  /** Hears why the daemon has to answer, such as a module that did not load. */
  onFallback?: ((reason: unknown) => void) | undefined;
}

const DEFAULT_MAX_TRIANGLES = 500_000;
const DEFAULT_MAX_BYTES = 512 * 2 ** 20;
const RETRY_MILLISECONDS = 1000;

/** A session's copy in the module, which answers only while it is at the daemon's revision. */
export class SessionCopy {
  readonly #selvage: Selvage;
  readonly #id: string;
  readonly #options: LocalOptions;
  readonly #watch: SessionWatch;
  readonly #closing = new AbortController();
  #loaded: { module: PickingModule; meshes: MeshCopies } | undefined;
  #revision: number | undefined;
  /** A session that waits for the module or for its meshes. */
  #waiting: Session | undefined;
  /** The meshes of a session that the module could not take. */
  #refusedMeshes: string | undefined;
  #catchingUp: Promise<void> | undefined;
  #retryAt = 0;

  constructor(selvage: Selvage, id: string, options: LocalOptions) {
    this.#selvage = selvage;
    this.#id = id;
    this.#options = options;
    this.#watch = new SessionWatch(id, {
      onSession: (session) => this.#takeSession(session),
      onList: (name, list, revision) => this.#takeList(name, list, revision),
    });
    selvage.api.use(this.#watch);
    if (options.wasm === undefined) {
      this.close();
    }
    void this.#catchUp();
  }

  async ready(): Promise<boolean> {
    await this.#catchingUp;
    await this.#catchUp();
    return this.#isCurrent();
  }

  close(): void {
    this.#selvage.api.eject(this.#watch);
    this.#closing.abort();
    this.#loaded = undefined;
    this.#waiting = undefined;
  }

  /**
   * Runs the requests, takes back their edits, and gives the last answer, or undefined if the
   * daemon has to be asked. A refusal is thrown.
   */
  tryOut<Answer>(...requests: LocalRequest[]): Answer | undefined {
    const module = this.#loaded?.module;
    if (!module || !this.#isCurrent()) {
      if (Date.now() >= this.#retryAt) {
        void this.#catchUp();
      }
      return undefined;
    }
    try {
      return requests.map((request) => module.request<Answer>(request)).at(-1);
    } catch (error) {
      if (error instanceof SelvageError && error.status < 500) {
        throw error;
      }
      this.#fallBack(error);
      return undefined;
    } finally {
      this.#loaded?.module.discard();
    }
  }

  #isCurrent(): boolean {
    const revision = this.#watch.revision;
    return this.#loaded !== undefined && revision !== undefined && revision === this.#revision;
  }

  #takeSession(session: Session): void {
    if (session.revision < (this.#watch.revision ?? 0) && this.#isCurrent()) {
      return;
    }
    this.#revision = undefined;
    this.#waiting = session;
    this.#restoreWaiting();
    void this.#catchUp();
  }

  #takeList(name: string, list: SessionList, revision: number): void {
    if (this.#revision === revision - 1) {
      this.#commit(listRequest(name, list), revision);
    }
  }

  #restoreWaiting(): void {
    const session = this.#waiting;
    if (session && this.#loaded?.meshes.has(meshesOf(session))) {
      this.#waiting = undefined;
      this.#commit({ route: "/v1/sessions", json: savedForm(session) }, session.revision);
    }
  }

  #commit(request: LocalRequest, revision: number): void {
    this.#revision = undefined;
    try {
      this.#loaded?.module.request(request);
      this.#loaded?.module.accept(revision);
      this.#revision = revision;
    } catch (error) {
      this.#fallBack(error);
    }
  }

  async #catchUp(): Promise<void> {
    if (!this.#closing.signal.aborted && !this.#isCurrent()) {
      this.#catchingUp ??= this.#copyAll()
        .catch((error) => this.#fallBack(error))
        .finally(() => (this.#catchingUp = undefined));
    }
    await this.#catchingUp;
  }

  async #copyAll(): Promise<void> {
    const { signal } = this.#closing;
    const { meshes } = this.#loaded ?? (await this.#load());
    if (this.#waiting === undefined || this.#waiting.revision !== this.#watch.revision) {
      await this.#selvage.session(this.#id).get({ signal });
    }
    while (this.#waiting) {
      signal.throwIfAborted();
      const ids = meshesOf(this.#waiting);
      if (String(ids) === this.#refusedMeshes) {
        this.#retryAt = Date.now() + RETRY_MILLISECONDS;
        return;
      }
      await meshes.holdOnly(ids, signal).catch((error) => {
        this.#refusedMeshes = mayPass(error) ? undefined : String(ids);
        throw error;
      });
      this.#restoreWaiting();
    }
  }

  async #load() {
    const { wasm, maxBytes, maxTriangles = DEFAULT_MAX_TRIANGLES } = this.#options;
    try {
      const module = await PickingModule.load(wasm as WasmSource, maxBytes ?? DEFAULT_MAX_BYTES);
      this.#closing.signal.throwIfAborted();
      this.#loaded = { module, meshes: new MeshCopies(this.#selvage.meshes, module, maxTriangles) };
      return this.#loaded;
    } catch (error) {
      this.#fallBack(error);
      this.close();
      throw error;
    }
  }

  #fallBack(reason: unknown): void {
    if (this.#closing.signal.aborted) {
      return;
    }
    this.#retryAt = Date.now() + RETRY_MILLISECONDS;
    // After a trap, the module's memory may be in any state.
    if (this.#loaded && reason instanceof WebAssembly.RuntimeError) {
      this.close();
    }
    this.#options.onFallback?.(reason);
  }
}

/** Sets a list to what an answer showed. */
export function listRequest(name: string, list: SessionList): LocalRequest {
  return { route: LIST, name, query: { expand: "none" }, json: JSON.stringify(savedList(list)) };
}

/** Whether a failure to copy meshes lies with the network or the daemon, not with the module. */
function mayPass(error: unknown): boolean {
  return error instanceof SelvageError && error.code !== "invalid_mesh";
}

function meshesOf({ panels }: Session): string[] {
  return [...new Set(Object.values(panels).map((panel) => panel.mesh))].sort();
}

function savedList({ panel, first_edge, count, reversed, start_t, end_t }: SessionList) {
  return { panel, first_edge, count, reversed, start_t, end_t };
}

/** All that picks and lists depend on. JSON.stringify would turn a matrix's -0 into 0. */
function savedForm({ unit, panels, lists }: Session): string {
  const saved = Object.entries(lists).map(([name, list]) => [name, savedList(list)]);
  const markZeros = (_: string, value: unknown) => (Object.is(value, -0) ? "\0" : value);
  const json = JSON.stringify({ unit, panels, lists: Object.fromEntries(saved) }, markZeros);
  return json.replaceAll(JSON.stringify("\0"), "-0.0");
}
