// Draws the borders with their direction, and the stitches between them.

import type { EdgeList, Seam } from "selvage-client";
import { Box3 } from "three";
import { along } from "../geometry.ts";
import { seamTag } from "../names.ts";
import { listsOf, looseLists, type Side, seamOf, state, waitingList } from "../state.ts";
import { isFaulty } from "../ui/wording.ts";
import type { Marker } from "./markers.ts";
import { drawnPoints } from "./pieces.ts";
import { Strokes } from "./strokes.ts";

/** More stitch lines than this would hide the cloth, so only some are drawn. */
const MOST_STITCHES_DRAWN = { selected: 16, other: 6 };
const PENS = {
  a: { colour: "side-a", width: 5 },
  b: { colour: "side-b", width: 5 },
  loose: { colour: "muted", width: 4.5 },
  thread: { colour: "thread", width: 3.5 },
  faulty: { colour: "faulty", width: 4.5 },
};

function listNamed(name: string): EdgeList | undefined {
  return state.gathering?.name === name ? state.gathering.list : state.lists.get(name);
}

/** The side that a border would take, which has no seam yet. */
function sideInWaiting(name: string): Side | undefined {
  const waiting = waitingList();
  if (state.lists.has(name)) {
    return name === waiting ? "a" : undefined;
  }
  return state.extending?.side ?? (waiting ? "b" : "a");
}

/** While a piece is being placed, its partners' borders stand out, and show where it belongs. */
function penOf(seam: Seam): "a" | "thread" {
  const isOfSelected = listsOf(seam).some((name) => listNamed(name)?.panel === state.selectedPiece);
  return state.step === "place" && isOfSelected ? "a" : "thread";
}

export class SeamsView extends Strokes {
  draw(): Marker[] {
    this.erase();
    if (!this.visible) {
      return [];
    }
    const gathered = state.gathering?.name;
    const loose = new Set([...looseLists(), ...(gathered && !seamOf(gathered) ? [gathered] : [])]);
    const markers = [
      ...[...loose].flatMap((name) => {
        const side = sideInWaiting(name);
        return this.#drawBorder(name, side ?? "loose", side?.toUpperCase() ?? "?");
      }),
      ...[...state.seams].flatMap(([name, seam]) => this.#drawSeam(name, seam)),
    ];
    return state.step === "sew" ? markers : [];
  }

  #drawSeam(name: string, seam: Seam): Marker[] {
    const selected = name === state.selectedSeam;
    const isUnreachable = state.step !== "sew" && state.unreachable.some((it) => it.seam === name);
    const kind = isFaulty(seam) || isUnreachable ? "faulty" : penOf(seam);
    // On the table the stitches of every seam would cross the pieces between, as a web.
    if (selected || state.step !== "sew") {
      this.#drawStitches(
        seam,
        PENS[kind].colour,
        MOST_STITCHES_DRAWN[selected ? "selected" : "other"],
      );
    }
    return (["a", "b"] as const).flatMap((side) =>
      seam[side].flatMap((list) =>
        selected
          ? this.#drawBorder(list, side, side.toUpperCase())
          : this.#drawBorder(list, kind, seamTag(name)),
      ),
    );
  }

  #drawStitches({ stitches }: Seam, colour: string, most: number): void {
    const stride = Math.ceil(stitches.length / most);
    const lines = stitches
      .filter((_, index) => index % stride === 0 || index === stitches.length - 1)
      .map(({ a, b }) => [...drawnPoints(a.panel, [a.point]), ...drawnPoints(b.panel, [b.point])]);
    this.paths(lines, { colour, width: 1.2, opacity: 0.55 });
  }

  #drawBorder(name: string, kind: keyof typeof PENS, text: string): Marker[] {
    const list = listNamed(name);
    const points = list ? drawnPoints(list.panel, list.points) : [];
    if (points.length < 2) {
      return [];
    }
    this.paths([points], PENS[kind]);
    const subject = new Box3().setFromPoints(points);
    const tag = {
      point: along(points, 0.5).point,
      kind: `tag ${kind}`,
      text,
      subject,
      minor: true,
    };
    if (kind === "thread" || kind === "faulty") {
      return [tag];
    }
    const seam = state.seams.get(seamOf(name) ?? "");
    // Both arrows point to the ends that are sewn together.
    const way = kind === "b" && seam?.flip ? points.toReversed() : points;
    const head = along(way, 0.9);
    return [tag, { point: head.point, heading: head.step, kind: `arrow ${kind}` }];
  }
}
