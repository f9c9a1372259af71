// Draws the state on the stage, and points the camera at it.

import type { Box3, Raycaster, Vector3 } from "three";
import { isFlat, matrix, meshBox, placedBox, sizeOf, union, vector } from "../geometry.ts";
import { state } from "../state.ts";
import { nextPlace, nextStep } from "../work/guide.ts";
import { notes } from "../work/recent.ts";
import { type Marker, Markers } from "./markers.ts";
import { themeColour } from "./palette.ts";
import { PiecesView, shownBoxes } from "./pieces.ts";
import { ResultView, shownGarment } from "./result.ts";
import { SeamsView } from "./seams.ts";
import { SIDES, type Stage } from "./stage.ts";
import { Surface } from "./surface.ts";

function guideMarkers(): Marker[] {
  const target = state.step === "sew" ? nextStep()?.target : nextPlace();
  return [
    ...(target ? [{ point: vector(target.point), kind: "target" }] : []),
    ...(state.firstEnd ? [{ point: vector(state.firstEnd.point), kind: "pin" }] : []),
  ];
}

/** A garment whose seams were only joined was not made on the body. */
function shownBody(): typeof state.body {
  const isJoined = state.step === "wear" && state.result?.maps === null;
  return state.step === "sew" || isJoined ? null : state.body;
}

function framedBox(): Box3 {
  const body = shownBody();
  const garment = shownGarment();
  const cloth = garment ? meshBox(garment.shape.record) : union(shownBoxes());
  if (!body || (state.step === "wear" && !cloth.isEmpty())) {
    const margin = body ? sizeOf(cloth).y * 0.22 : 0;
    return cloth.expandByVector(vector([0, margin, 0]));
  }
  return cloth.union(placedBox(body.shape, body.transform));
}

function usualSide(box: Box3): Vector3 {
  const place = nextPlace();
  if (place) {
    return SIDES[place.side];
  }
  const isSquare = state.step !== "wear" || isFlat(box);
  return isSquare ? SIDES.front : SIDES.angled;
}

function subjectOfStep(): unknown {
  const body = shownBody()?.transform;
  return {
    sew: [state.layouts, ...[...state.pieces.values()].map(({ shape }) => shape.record.id)],
    place: [body, nextPlace()?.side],
    wear: [body, shownBoxes().length, state.body ? null : shownGarment()?.shape.record.id],
  }[state.step];
}

export class Views {
  readonly #stage: Stage;
  readonly #markers: Markers;
  readonly #pieces = new PiecesView();
  readonly #seams = new SeamsView();
  readonly #result = new ResultView();
  #body: Surface | null = null;
  #subject = "";

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#markers = new Markers(stage);
    stage.scene.add(this.#pieces, this.#seams, this.#result);
  }

  draw(): void {
    this.#pieces.visible = !shownGarment();
    this.#seams.visible = this.#pieces.visible;
    this.#markers.show([...this.#pieces.draw(), ...this.#seams.draw(), ...guideMarkers()]);
    this.#result.draw();
    this.#drawBody();

    // The camera stays where the user has put it, until there is something else to look at.
    const subject = JSON.stringify([notes().id, state.step, subjectOfStep()]);
    if (subject !== this.#subject) {
      this.#subject = subject;
      this.fit();
    }
    this.#stage.redraw();
  }

  /** Flat pieces on the table are always seen square on. */
  fit(from?: Vector3): void {
    const box = framedBox();
    this.#stage.allowOrbit(state.step !== "sew" || !isFlat(box));
    this.#stage.fit(box, from ?? usualSide(box));
  }

  pieceAlong(sight: Raycaster): string | undefined {
    return this.#pieces.pieceAlong(sight);
  }

  isBodyAlong(sight: Raycaster): boolean {
    return (this.#body?.distanceAlong(sight) ?? Infinity) < Infinity;
  }

  #drawBody(): void {
    if (state.body?.shape !== this.#body?.shape) {
      this.#body?.discard();
      this.#body = state.body && new Surface(state.body.shape, "body");
    }
    if (this.#body && state.body) {
      this.#body.visible = shownBody() !== null;
      this.#body.dye(themeColour("skin"));
      this.#body.place(matrix(state.body.transform));
      this.#stage.scene.add(this.#body);
    }
  }
}
