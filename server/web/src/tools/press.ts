/** How far a pointer may stray, in pixels, and still click. */
const CLICK_SLOP = { mouse: 5, touch: 10 };

type Kind = "click" | "drag" | "cancelled";

/** One press of a pointer. It keeps its moves, since a tool joins in only after its pick. */
export class Press {
  readonly down: PointerEvent;
  /** Known as soon as the pointer has strayed or lifted. */
  readonly kind: Promise<Kind>;
  readonly ended: Promise<void>;
  /** The move that made it a drag. */
  strayed: PointerEvent | undefined;
  readonly #moves: PointerEvent[] = [];
  #listener: ((event: PointerEvent) => void) | undefined;
  #decide: (kind: Kind) => void = () => {};
  #end: () => void = () => {};

  constructor(down: PointerEvent) {
    this.down = down;
    this.kind = new Promise((resolve) => {
      this.#decide = resolve;
    });
    this.ended = new Promise((resolve) => {
      this.#end = resolve;
    });
  }

  move(event: PointerEvent): void {
    const { clientX, clientY, pointerType } = this.down;
    const distance = Math.hypot(event.clientX - clientX, event.clientY - clientY);
    if (distance > CLICK_SLOP[pointerType === "mouse" ? "mouse" : "touch"]) {
      this.strayed ??= event;
      this.#decide("drag");
    }
    this.#moves.push(event);
    this.#listener?.(event);
  }

  /** `kind` counts unless the press is a drag already. */
  finish(kind: Exclude<Kind, "drag">): void {
    this.#decide(kind);
    this.#end();
  }

  /** Gives `listener` every move, from the first, until the press ends. */
  async follow(listener: (event: PointerEvent) => void): Promise<void> {
    this.#moves.forEach(listener);
    this.#listener = listener;
    await this.ended;
  }
}
