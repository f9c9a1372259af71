import type { Drag, DragOptions } from "../drag.js";
import { SelvageError } from "../errors.js";
import { Hover, type HoverOptions } from "../hover.js";
import type {
  CompactGatherResult,
  Cursor,
  EdgeList,
  GatherPicks,
  ListInput,
  PickRequest,
  SessionList,
} from "../schema.js";
import type { SessionHandle } from "../session.js";
import { listRequest, type SessionCopy } from "./copy.js";
import type { LocalRequest } from "./module.js";
import { LIST, SESSION } from "./watch.js";

export interface ListHoverOptions {
  onList: (list: EdgeList) => void;
  /** Hears of a body that makes no list, such as one that snaps to no border. */
  onError: (error: unknown) => void;
}

/**
 * Picks in the client, with the daemon's own code and on a copy of the session. The copy follows
 * the answers that its `Selvage` gets. Whenever it cannot answer, hovers and drags ask the daemon.
 */
export class LocalSession {
  readonly #session: SessionHandle;
  readonly #copy: SessionCopy;

  /** @internal */
  constructor(session: SessionHandle, copy: SessionCopy) {
    this.#session = session;
    this.#copy = copy;
  }

  /** The same copy, as `SessionHandle.onTable` sees it. */
  onTable(): LocalSession {
    return new LocalSession(this.#session.onTable(), this.#copy);
  }

  /** Waits for the module and the meshes. True if answers are now local. */
  ready(): Promise<boolean> {
    return this.#copy.ready();
  }

  /** Frees the module, for both views. From here on the daemon answers. */
  close(): void {
    this.#copy.close();
  }

  /** What `SessionHandle.pick` would give or throw, or undefined if only the daemon can say. */
  pick(body: PickRequest): Cursor | undefined {
    return this.#copy.tryOut(this.#request(`${SESSION}/pick`, body));
  }

  /**
   * What `SessionHandle.putList` would give or throw, or undefined if only the daemon can say.
   * Changes nothing. Give a `name` if the list is to replace another.
   */
  previewList(body: ListInput, name = NEW_LIST): EdgeList | undefined {
    return this.#copy.tryOut(this.#request(LIST, body, name));
  }

  /** As `SessionHandle.hover`, but a local cursor reaches `onCursor` before `move` returns. */
  hover(options: HoverOptions): Hover {
    const pickNow = (body: PickRequest) => unlessRefused(() => this.pick(body));
    return this.#session.hover({ ...options, pickNow });
  }

  /** A hover that previews lists: with `previewList` if it can, and else by the daemon's dry run. */
  hoverList({ onList, onError }: ListHoverOptions): Hover<ListInput, EdgeList> {
    const dryRun = (body: ListInput) => this.#session.putList(NEW_LIST, body, { dryRun: true });
    const pickNow = (body: ListInput) => this.previewList(body);
    return new Hover(dryRun, { onCursor: onList, onError, pickNow });
  }

  /** As `SessionHandle.drag`, but a local list reaches `onPreview` before `add` returns. */
  drag(
    list: string,
    options: DragOptions<CompactGatherResult> & { expand: "none" },
  ): Drag<CompactGatherResult>;
  drag(list: string, options?: DragOptions): Drag;
  drag(
    list: string,
    options: DragOptions & { expand?: "none" } = {},
  ): Drag<CompactGatherResult> | Drag {
    const gatherNow = (body: GatherPicks, from: SessionList | null | undefined) => {
      const start = from ? [listRequest(list, from)] : [];
      const gather = this.#request(`${LIST}/gather`, body, list, options.expand);
      return unlessRefused(() => this.#copy.tryOut(...start, gather));
    };
    return this.#session.drag(list, { ...options, gatherNow });
  }

  #request(route: string, body: unknown, name?: string, expand?: string): LocalRequest {
    return { route, name, query: { view: this.#session.view, expand }, json: JSON.stringify(body) };
  }
}

/** A name that no session has by chance. */
const NEW_LIST = "preview 5f0c9e7a41d3b862";

/** The daemon has the last word on a refusal, since another client may have changed the session. */
function unlessRefused<Answer>(ask: () => Answer | undefined): Answer | undefined {
  try {
    return ask();
  } catch (error) {
    if (error instanceof SelvageError) {
      return undefined;
    }
    throw error;
  }
}
