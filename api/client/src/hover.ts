import type { Cursor, PickRequest } from "./schema.js";
import { snapshot } from "./snapshot.js";

export interface HoverOptions<Body = PickRequest, Answer = Cursor> {
  onCursor: (cursor: Answer) => void;
  /** Hears of a failed pick. The next one is sent all the same. */
  onError: (error: unknown) => void;
  /** @internal Answers without the daemon, if it can. */
  pickNow?: (body: Body) => Answer | undefined;
}

/** Picks with one request in flight. Of the picks that wait, only the latest is sent. */
export class Hover<Body = PickRequest, Answer = Cursor> {
  readonly #pick: (body: Body) => Promise<Answer>;
  readonly #options: HoverOptions<Body, Answer>;
  #waiting: Body | undefined;
  #sending: Promise<void> | undefined;
  #answerIsWanted = false;

  constructor(pick: (body: Body) => Promise<Answer>, options: HoverOptions<Body, Answer>) {
    this.#pick = pick;
    this.#options = options;
  }

  move(pick: Body): void {
    if (this.#answeredLocally(pick)) {
      return;
    }
    this.#waiting = snapshot(pick);
    this.#sending ??= this.#sendAll();
  }

  /** Forgets the picks so far, so that no late answer draws a cursor after the pointer has left. */
  cancel(): void {
    this.#waiting = undefined;
    this.#answerIsWanted = false;
  }

  /** Waits until no pick is waiting or in flight. */
  async settled(): Promise<void> {
    await this.#sending;
  }

  #answeredLocally(pick: Body): boolean {
    try {
      const cursor = this.#options.pickNow?.(pick);
      if (cursor === undefined) {
        return false;
      }
      this.cancel();
      this.#options.onCursor(cursor);
    } catch (error) {
      this.cancel();
      this.#options.onError(error);
    }
    return true;
  }

  async #sendAll(): Promise<void> {
    try {
      while (this.#waiting) {
        const pick = this.#waiting;
        this.#waiting = undefined;
        await this.#send(pick);
      }
    } finally {
      this.#sending = undefined;
    }
  }

  async #send(pick: Body): Promise<void> {
    this.#answerIsWanted = true;
    try {
      const cursor = await this.#pick(pick);
      if (this.#answerIsWanted) {
        this.#options.onCursor(cursor);
      }
    } catch (error) {
      if (this.#answerIsWanted) {
        this.#options.onError(error);
      }
    }
  }
}
