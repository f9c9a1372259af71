// Shows where a click would land, and the border that it would make.

import type { EdgeList, Hover, ListInput } from "selvage-client";
import { type Spot, subscribe } from "../state.ts";
import type { CursorView } from "../view/cursor.ts";
import { localTable } from "../work/session.ts";
import { borderAt } from "./borders.ts";

export class Preview {
  readonly #view: CursorView;
  #borders: Hover<ListInput, EdgeList> | undefined;

  constructor(view: CursorView) {
    this.#view = view;
    subscribe((changed) => {
      if (changed.includes("revision") || changed.includes("tool") || changed.includes("step")) {
        this.hide();
      }
    });
  }

  show(spot: Spot, isPulled = false): void {
    const border = borderAt(spot);
    this.#view.showPoint(spot.point, isPulled);
    this.#borders ??= localTable().hoverList({
      onList: ({ points }) => this.#view.showBorder(points),
      // A click there would be refused, and say why.
      onError: () => this.#view.showBorder([]),
    });
    if (border) {
      this.#borders.move(border);
    } else {
      this.#borders.cancel();
      this.#view.showBorder([]);
    }
  }

  /** Also drops the hover, since the session may be another by the next move. */
  hide(): void {
    this.#borders?.cancel();
    this.#borders = undefined;
    this.#view.hide();
  }
}
