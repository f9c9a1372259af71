// The sidebar of each step, and the button that leads to the next.

import { state } from "../state.ts";
import { act } from "../work/actions.ts";
import { canDrape, downloadResult, drape, goTo } from "../work/draping.ts";
import { button, byId, type Child, fill } from "./dom.ts";
import { detailSections, pieceSection, sizeSections } from "./piece-list.ts";
import { seamSection } from "./seam-list.ts";
import {
  bodySection,
  checkSection,
  fabricSection,
  fitSection,
  formatSection,
  joinSection,
} from "./wearing.ts";

let shownCard = "";
let shownStep = "";

function sections(): Child[] {
  switch (state.step) {
    case "sew":
      return [...sizeSections(), pieceSection(), seamSection()];
    case "place":
      return [bodySection(), state.body && pieceSection()];
    case "wear":
      return [
        checkSection(),
        fabricSection(),
        ...sizeSections(),
        fitSection(),
        ...detailSections(),
        formatSection(),
        joinSection(),
      ];
  }
}

function mainButton(): HTMLElement {
  const className = "primary";
  if (state.step === "sew") {
    // While there is nothing to place, the hint's offer is the one to press.
    const looks = {
      className: state.seams.size > 0 ? className : "",
      disabled: !state.pieces.size,
    };
    return button("Place on the body", () => goTo("place"), looks);
  }
  if (state.step === "wear" && state.result) {
    return button("Download GLB", () => downloadResult("glb"), { className, icon: "download" });
  }
  return button("Drape", () => act(drape), { className, disabled: !canDrape() });
}

export function showSidebar(): void {
  const list = byId("sections");
  fill(list, ...sections());
  const isJoined = state.step === "wear" && state.result?.maps === null;
  const instead = isJoined && canDrape() && button("Drape", () => act(drape));
  fill(byId("finish"), instead, mainButton());

  if (state.step !== shownStep) {
    list.scrollTop = 0;
  }
  const card = list.querySelector(".card.open");
  if (card && card.textContent !== shownCard) {
    card.scrollIntoView({ block: "nearest" });
  }
  shownCard = card?.textContent ?? "";
  shownStep = state.step;
}
