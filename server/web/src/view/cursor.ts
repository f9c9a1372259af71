// The snapped cursor, and a preview of the border that a click would take.

import type { Vector } from "selvage-client";
import { vector } from "../geometry.ts";
import { Markers } from "./markers.ts";
import type { Stage } from "./stage.ts";
import { Strokes } from "./strokes.ts";

export class CursorView {
  readonly #stage: Stage;
  readonly #markers: Markers;
  readonly #border = new Strokes();
  #previewed = "";

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#markers = new Markers(stage);
    stage.scene.add(this.#border);
  }

  /** `isPulled` says that the cursor has jumped to a corner, a notch or a border's end. */
  showPoint(point: Vector, isPulled: boolean): void {
    this.#stage.canvas.dataset.over = "border";
    this.#markers.show([{ point: vector(point), kind: isPulled ? "cursor pulled" : "cursor" }]);
  }

  hide(): void {
    this.#stage.canvas.dataset.over = "";
    this.#markers.show([]);
    this.showBorder([]);
  }

  /** Draws a frame only when the border changes, not at each move along it. */
  showBorder(points: Vector[]): void {
    if (points.join() !== this.#previewed) {
      this.#previewed = points.join();
      this.#border.erase();
      this.#border.paths([points.map(vector)], { colour: "accent", width: 4 });
      this.#stage.redraw();
    }
  }
}
