import type { Cursor, PickRequest } from "./schema.js";
import { snapshot } from "./snapshot.js";

export interface HoverOptions {
  onCursor: (cursor: Cursor) => void;
  /** Hears of a failed pick. The next one is sent all the same. */
  onError: (error: unknown) => void;
  /** @internal Answers without the daemon, if it can. */
  pickNow?: (body: PickRequest) => Cursor | undefined;
}

/** Picks with one request in flight. Of the picks that wait, only the latest is sent. */
export class Hover {
  readonly #pick: (body: PickRequest) => Promise<Cursor>;
  readonly #options: HoverOptions;
  #waiting: PickRequest | undefined;
  #sending: Promise<void> | undefined;
  #answerIsWanted = false;

  constructor(pick: (body: PickRequest) => Promise<Cursor>, options: HoverOptions) {
    this.#pick = pick;
    this.#options = options;
  }

  move(pick: PickRequest): void {
    const cursor = this.#options.pickNow?.(pick);
    if (cursor) {
      this.#showNow(cursor);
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

  #showNow(cursor: Cursor): void {
    this.cancel();
    try {
      this.#options.onCursor(cursor);
    } catch (error) {
      this.#options.onError(error);
    }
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

  async #send(pick: PickRequest): Promise<void> {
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
