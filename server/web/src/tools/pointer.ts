// Shares the pointer between the tools and the camera. The camera waits until a press knows what is
// under it: what the tool cannot use moves the view.

import type { Cursor, Hover } from "selvage-client";
import { state, subscribe, update } from "../state.ts";
import type { Stage } from "../view/stage.ts";
import type { Views } from "../view/views.ts";
import { acceptsActions, act } from "../work/actions.ts";
import { selectPiece } from "../work/pieces.ts";
import { localTable } from "../work/session.ts";
import { aim, pick, spotOf } from "./aim.ts";
import { dragPiece, setOnBody } from "./arrange.ts";
import { pressBorder } from "./borders.ts";
import { Press } from "./press.ts";
import type { Preview } from "./preview.ts";

function isArranging(): boolean {
  return state.tool === "move" || state.tool === "turn";
}

export class Pointer {
  readonly #stage: Stage;
  readonly #views: Views;
  readonly #preview: Preview;
  #hover: Hover | undefined;
  #press: Press | undefined;

  constructor(stage: Stage, views: Views, preview: Preview) {
    this.#stage = stage;
    this.#views = views;
    this.#preview = preview;
    const { canvas } = stage;
    // Before the camera's controls, which ignore a second finger while they wait.
    canvas.addEventListener("pointerdown", () => this.#finish("cancelled"), { capture: true });
    canvas.addEventListener("pointerdown", (event) => this.#down(event));
    canvas.addEventListener("pointerleave", () => this.#hideCursor());
    addEventListener("pointermove", (event) => this.#move(event));
    addEventListener("pointerup", () => this.#finish("click"));
    addEventListener("pointercancel", () => this.#finish("cancelled"));
    addEventListener("blur", () => this.#finish("cancelled"));
    stage.onCameraChange(() => this.#hideCursor());
    subscribe((changed) => {
      if (changed.includes("revision") || changed.includes("tool")) {
        this.#hideCursor();
      }
    });
  }

  #down(event: PointerEvent): void {
    const pans = event.button !== 0 || event.shiftKey || event.ctrlKey || event.metaKey;
    if (pans || !event.isPrimary || state.step === "wear" || !acceptsActions()) {
      return;
    }
    const press = new Press(event);
    const piece = this.#views.pieceAlong(this.#stage.sight(event));
    this.#press = press;
    this.#hideCursor();
    if (isArranging() && piece) {
      this.#stage.controls.enabled = false;
      act(() => dragPiece(this.#stage, press, piece));
    } else if (state.step === "sew" && !isArranging() && state.pieces.size > 0) {
      this.#pressTable(press, piece);
    } else {
      press.kind.then((kind) => kind === "click" && this.#clickScene(event, piece));
    }
  }

  #pressTable(press: Press, piece: string | undefined): void {
    const { controls } = this.#stage;
    controls.enabled = false;
    const picked = pick(aim(this.#stage, press.down, state.tool === "ends")).then(spotOf);
    picked
      .catch(() => undefined)
      .then((spot) => {
        controls.enabled ||= !spot && this.#press === press;
      });
    // Queued at once, so that quick clicks act in their order.
    act(async () => {
      const spot = await picked;
      if (spot) {
        await pressBorder(this.#stage, press, spot);
      } else if ((await press.kind) === "click") {
        update({ selectedPiece: piece ?? null, selectedSeam: state.extending?.seam ?? null });
      }
    });
  }

  #clickScene(event: PointerEvent, piece: string | undefined): void {
    const selected = state.pieces.get(state.selectedPiece ?? "");
    const isPlacing = selected && state.step === "place" && !isArranging();
    if (isPlacing && (!selected.placed || this.#views.isBodyAlong(this.#stage.sight(event)))) {
      setOnBody(this.#stage, this.#views, event);
    } else {
      selectPiece(piece ?? null);
    }
  }

  #move(event: PointerEvent): void {
    if (this.#press) {
      if (event.pointerId === this.#press.down.pointerId) {
        this.#press.move(event);
      }
      return;
    }
    const hovers = event.target === this.#stage.canvas && event.buttons === 0;
    const picks = state.step === "sew" && !isArranging() && state.pieces.size > 0;
    if (hovers && picks && acceptsActions()) {
      this.#hover ??= localTable().hover({
        onCursor: (cursor) => this.#showCursor(cursor),
        // A press reports the failure; a passing pointer should not.
        onError: () => this.#hideCursor(),
      });
      this.#hover.move(aim(this.#stage, event, state.tool === "ends"));
    }
  }

  #showCursor(cursor: Cursor): void {
    const spot = spotOf(cursor);
    if (spot) {
      this.#preview.show(spot, Boolean(cursor.landmark));
    } else {
      this.#preview.hide();
    }
  }

  #finish(kind: "click" | "cancelled"): void {
    this.#press?.finish(kind);
    this.#press = undefined;
    this.#stage.controls.enabled = true;
  }

  /** Also drops the hover, since the session may be another by the next move. */
  #hideCursor(): void {
    this.#hover?.cancel();
    this.#hover = undefined;
    this.#preview.hide();
  }
}
