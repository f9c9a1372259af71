import type { GatherPick, GatherPicks, GatherResult } from "./schema.js";
import { snapshot } from "./snapshot.js";
import type { CallOptions } from "./transport.js";

const MAX_PICKS_PER_REQUEST = 1000;

/** Members that every pick gets unless it has its own. `fill` is true unless set. */
type PickDefaults = Omit<GatherPicks, "picks">;

export interface DragOptions<Result = GatherResult> extends PickDefaults, CallOptions {
  /** Joins the drag to other changes in one undo step. Default: a new gesture. */
  gesture?: string | undefined;
  /** Gets each answer, in order: the list and the cursor to draw. */
  onUpdate?: ((result: Result) => void) | undefined;
  /** Hears of a failure at once; `end` throws it too. */
  onError?: ((error: DragError) => void) | undefined;
}

/** Why a drag stopped. `cause` is the SelvageError, the abort's reason, or what `onUpdate` threw. */
export class DragError extends Error {
  override readonly name = "DragError";
  /** The picks that got no answer, in order. Gathering them again is harmless. */
  readonly picks: GatherPick[];

  constructor(cause: unknown, picks: GatherPick[]) {
    super(cause instanceof Error ? cause.message : String(cause), { cause });
    this.picks = picks;
  }
}

/**
 * Gathers picks in order with one request in flight; those that wait go together in the next.
 * After a failure nothing more is sent, since later picks build on earlier ones.
 */
export class Drag<Result = GatherResult> {
  readonly gesture: string;
  readonly #gather: (body: GatherPicks) => Promise<Result>;
  readonly #options: DragOptions<Result>;
  readonly #unanswered: GatherPick[] = [];
  #sending: Promise<void> | undefined;
  #last: Result | undefined;
  #error: DragError | undefined;
  #ended = false;

  constructor(
    gather: (body: GatherPicks) => Promise<Result>,
    gesture: string,
    options: DragOptions<Result>,
  ) {
    this.#gather = gather;
    this.gesture = gesture;
    this.#options = options;
  }

  /** Queues a copy of `pick`. */
  add(pick: GatherPick): void {
    if (this.#ended) {
      throw new Error("This drag has ended. Start another.");
    }
    this.#unanswered.push(snapshot(pick));
    if (!this.#error) {
      this.#sending ??= this.#sendAll();
    }
  }

  /** Waits for every pick. Gives the last answer, if there was a pick, or throws a DragError. */
  async end(): Promise<Result | undefined> {
    this.#ended = true;
    await this.#sending;
    if (this.#error) {
      throw this.#error;
    }
    return this.#last;
  }

  async #sendAll(): Promise<void> {
    const { panel, max_distance, max_pixels, reverse, fill = true } = this.#options;
    try {
      while (this.#unanswered.length > 0) {
        const picks = this.#unanswered.slice(0, MAX_PICKS_PER_REQUEST);
        this.#last = await this.#gather({ picks, panel, max_distance, max_pixels, reverse, fill });
        this.#unanswered.splice(0, picks.length);
        this.#options.onUpdate?.(this.#last);
      }
    } catch (cause) {
      this.#error = new DragError(cause, this.#unanswered);
      this.#options.onError?.(this.#error);
    } finally {
      this.#sending = undefined;
    }
  }
}
