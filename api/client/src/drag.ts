import type {
  CompactGatherResult,
  GatherPick,
  GatherPicks,
  GatherResult,
  SessionList,
} from "./schema.js";
import { snapshot } from "./snapshot.js";
import type { CallOptions } from "./transport.js";

const MAX_PICKS_PER_REQUEST = 1000;

/** Members that every pick gets unless it has its own. `fill` is true unless set. */
type PickDefaults = Omit<GatherPicks, "picks">;

/** What there is to draw of a drag. */
export type DragPreview<Result = GatherResult> = Pick<Result, keyof Result & ("list" | "cursor")>;

export interface DragOptions<Result = GatherResult> extends PickDefaults, CallOptions {
  /** Joins the drag to other changes in one undo step. Default: a new gesture. */
  gesture?: string | undefined;
  /** Gets each of the daemon's answers, in order. */
  onUpdate?: ((result: Result) => void) | undefined;
  /**
   * Gets the newest list and cursor: those of a `LocalSession` at once, and else the daemon's. When
   * `end` succeeds, the last one is what is stored.
   */
  onPreview?: ((preview: DragPreview<Result>) => void) | undefined;
  /** @internal Gathers onto `from`, or else onto the stored list, without the daemon if it can. */
  gatherNow?: (body: GatherPicks, from: SessionList | null | undefined) => unknown;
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
  /** The result of all picks so far, if it is known. */
  #predicted: Result | undefined;
  #shown: Result | undefined;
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
      this.#previewNewest();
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
    try {
      while (this.#unanswered.length > 0) {
        const picks = this.#unanswered.slice(0, MAX_PICKS_PER_REQUEST);
        this.#last = await this.#gather(this.#bodyOf(picks));
        this.#unanswered.splice(0, picks.length);
        this.#correctPreview(this.#last);
        this.#options.onUpdate?.(this.#last);
      }
    } catch (cause) {
      this.#error = new DragError(cause, this.#unanswered);
      this.#options.onError?.(this.#error);
    } finally {
      this.#sending = undefined;
    }
  }

  #bodyOf(picks: GatherPick[]): GatherPicks {
    const { panel, max_distance, max_pixels, pull_pixels } = this.#options;
    const { reverse, fill = true, move, free } = this.#options;
    return { picks, panel, max_distance, max_pixels, pull_pixels, reverse, fill, move, free };
  }

  #predict(picks: GatherPick[], from: Result | undefined): Result | undefined {
    const { gatherNow, onPreview } = this.#options;
    const list = from && previewOf(from).list;
    return onPreview && picks.length <= MAX_PICKS_PER_REQUEST
      ? (gatherNow?.(this.#bodyOf(picks), list) as Result | undefined)
      : undefined;
  }

  #previewNewest(): void {
    this.#predicted = this.#predicted
      ? this.#predict(this.#unanswered.slice(-1), this.#predicted)
      : this.#predict(this.#unanswered, this.#last);
    if (this.#predicted) {
      this.#show(this.#predicted);
    }
  }

  /** Gathers the picks that wait onto the daemon's list, so that no wrong guess can last. */
  #correctPreview(answer: Result): void {
    if (!this.#options.onPreview) {
      return;
    }
    const isLast = this.#unanswered.length === 0;
    this.#predicted = isLast ? answer : this.#predict(this.#unanswered, answer);
    const newest = this.#predicted ?? answer;
    if (!this.#shown || !lookAlike(newest, this.#shown)) {
      this.#show(newest);
    }
  }

  #show(result: Result): void {
    this.#shown = result;
    this.#options.onPreview?.(previewOf(result) as DragPreview<Result>);
  }
}

function previewOf(result: unknown): DragPreview<CompactGatherResult> {
  const { list, cursor } = result as CompactGatherResult;
  return { list, cursor };
}

function lookAlike(a: unknown, b: unknown): boolean {
  return JSON.stringify(previewOf(a)) === JSON.stringify(previewOf(b));
}
