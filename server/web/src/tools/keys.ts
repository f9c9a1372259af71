// Picks without a pointer. On the table, N and P step along the outlines and Enter clicks there.
// On the body, Enter places the selected piece at the middle of the view.

import type { Loop, PointerLike } from "selvage-client";
import { sidesOf, spotOn } from "../geometry.ts";
import { type Piece, type Spot, state } from "../state.ts";
import { byId } from "../ui/dom.ts";
import type { Stage } from "../view/stage.ts";
import type { Views } from "../view/views.ts";
import { act } from "../work/actions.ts";
import { setOnBody } from "./arrange.ts";
import { clickBorder } from "./borders.ts";
import type { Preview } from "./preview.ts";

interface Stop extends Spot {
  /** What is there. The stops without a name are reached with Shift. */
  name: string | undefined;
}

/** The middle of each side; or, for two ends, each vertex. */
function stopsOn(name: string, { shape, table }: Piece, loop: Loop): Stop[] {
  if (state.tool === "pick") {
    return sidesOf(loop).map((side, number) => ({
      ...spotOn(name, table, loop, side[side.length >> 1], 0.5),
      name: `side ${number + 1}`,
    }));
  }
  const notches = new Set(shape.record.marks?.notches);
  const corners = new Set(loop.corners.length > 0 ? loop.corners : [loop.edges[0].v1]);
  return loop.edges.map(({ v1 }, index) => ({
    ...spotOn(name, table, loop, index, 0),
    name: corners.has(v1) ? "corner" : notches.has(v1) ? "notch" : undefined,
  }));
}

function allStops(): Stop[] {
  return [...state.pieces].flatMap(([name, piece]) =>
    piece.shape.loops.flatMap((loop) => stopsOn(name, piece, loop)),
  );
}

function nextStop(from: Stop | undefined, forwards: boolean, any: boolean): Stop | undefined {
  const stops = forwards ? allStops() : allStops().reverse();
  const index = stops.findIndex(({ piece, edge }) => piece === from?.piece && edge === from.edge);
  return [...stops.slice(index + 1), ...stops].find(({ name }) => any || name);
}

function middleOf(canvas: HTMLElement): PointerLike {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return { clientX: left + width / 2, clientY: top + height / 2 };
}

export function connectStageKeys(stage: Stage, views: Views, preview: Preview): void {
  let stop: Stop | undefined;
  stage.canvas.addEventListener("keydown", (event) => {
    const key = event.ctrlKey || event.metaKey || event.altKey ? "" : event.key.toLowerCase();
    const picks = state.step === "sew" && (state.tool === "pick" || state.tool === "ends");
    if (key === "enter" && state.step === "place" && state.selectedPiece) {
      setOnBody(stage, views, middleOf(stage.canvas));
    } else if (key === "enter" && picks) {
      const spot = allStops().find(
        ({ piece, edge }) => piece === stop?.piece && edge === stop.edge,
      );
      act(async () => spot && clickBorder(spot));
    } else if ((key === "n" || key === "p") && picks) {
      stop = nextStop(stop, key === "n", event.shiftKey);
      if (stop) {
        preview.show(stop);
        byId("spoken").textContent = `${stop.piece}, ${stop.name ?? "outline"}`;
      }
    }
  });
}
