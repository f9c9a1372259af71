// Labels and arrows pinned to points of the scene. They are elements, so text stays sharp.

import { Box2, type Box3, Vector2, Vector3 } from "three";
import { byId, element } from "../ui/dom.ts";
import type { Stage } from "./stage.ts";

export interface Marker {
  point: Vector3;
  /** Its classes in the style sheet. */
  kind: string;
  text?: string;
  /** Turns the marker to point this way. */
  heading?: Vector3;
  /** What it names. A marker that would hide this goes below it, or away if it is minor. */
  subject?: Box3;
  /** Gives way to other labels. */
  minor?: boolean;
  /** Is never cut short. */
  whole?: boolean;
}

const LABEL_HEIGHT = 20;
const LEAST_LABEL = 44;
/** A minor marker shows on nothing smaller than this, in pixels. */
const LEAST_SUBJECT = 24;

/** About the pixels that a label takes. Measuring each would lay the page out again and again. */
function labelSize(text: string): Vector2 {
  return new Vector2(Math.min(12 + 7.5 * text.length, 160), LABEL_HEIGHT);
}

export class Markers {
  readonly #stage: Stage;
  readonly #layer = element("div");
  #shown: [Marker, HTMLElement][] = [];

  constructor(stage: Stage) {
    this.#stage = stage;
    byId("markers").append(this.#layer);
    stage.onCameraChange(() => this.#place());
  }

  /** Where labels crowd each other, the earlier ones stay. */
  show(markers: Marker[]): void {
    this.#shown = markers.map((marker) => [
      marker,
      element("div", `marker ${marker.kind}`, marker.text ?? ""),
    ]);
    this.#place();
    this.#layer.replaceChildren(...this.#shown.map(([, node]) => node));
  }

  #onScreen({ min, max }: Box3): Box2 {
    const corners = [min.x, max.x].flatMap((x) =>
      [min.y, max.y].flatMap((y) => [min.z, max.z].map((z) => new Vector3(x, y, z))),
    );
    return new Box2().setFromPoints(corners.flatMap((point) => this.#stage.project(point) ?? []));
  }

  #spotFor({ point, text = "", subject, minor }: Marker): Vector2 | null {
    const at = this.#stage.project(point);
    if (!at || !subject) {
      return at;
    }
    const area = this.#onScreen(subject);
    const size = area.getSize(new Vector2());
    if (minor) {
      return size.length() < LEAST_SUBJECT ? null : at;
    }
    const fits = size.x > labelSize(text).x + 24 && size.y > LABEL_HEIGHT + 24;
    if (fits) {
      return at;
    }
    const { clientWidth } = this.#stage.canvas;
    const half = labelSize(text).x / 2 + 6;
    const isInView = at.x >= 0 && at.x <= clientWidth;
    const x = isInView ? Math.min(Math.max(at.x, half), clientWidth - half) : at.x;
    return at.set(x, area.max.y + LABEL_HEIGHT * 0.75);
  }

  /** A name that would hide a neighbouring piece is cut to the width of its own, until selected. */
  #sizeFor(
    { text = "", subject, minor, whole }: Marker,
    at: Vector2,
    areas: Map<Box3, Box2>,
  ): Vector2 {
    const size = labelSize(text);
    const own = subject && !minor && !whole && areas.get(subject);
    if (!own || own.containsPoint(at)) {
      return size;
    }
    const room = new Box2().setFromCenterAndSize(at, size);
    const hides = [...areas.values()].some((area) => area !== own && area.intersectsBox(room));
    return hides ? size.setX(Math.min(size.x, Math.max(own.max.x - own.min.x, LEAST_LABEL))) : size;
  }

  #place(): void {
    const taken: Box2[] = [];
    const named = this.#shown.flatMap(([{ subject, minor }]) => (subject && !minor ? subject : []));
    const areas = new Map(named.map((subject) => [subject, this.#onScreen(subject)]));
    for (const [marker, node] of this.#shown) {
      const { point, heading, text } = marker;
      const at = this.#spotFor(marker);
      const size = at && text ? this.#sizeFor(marker, at, areas) : undefined;
      const room = at && size && new Box2().setFromCenterAndSize(at, size);
      node.style.maxWidth = size && size.x < labelSize(text ?? "").x ? `${size.x}px` : "";
      node.hidden = !at || Boolean(room && taken.some((other) => other.intersectsBox(room)));
      if (!at || node.hidden) {
        continue;
      }
      if (room) {
        taken.push(room);
      }
      node.style.left = `${at.x}px`;
      node.style.top = `${at.y}px`;
      const ahead = heading && this.#stage.project(point.clone().add(heading));
      if (ahead) {
        node.style.rotate = `${ahead.sub(at).angle()}rad`;
      }
    }
  }
}
