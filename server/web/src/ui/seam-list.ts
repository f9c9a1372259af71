// The sidebar's seams, and the borders that have no seam yet.

import type { Seam } from "selvage-client";
import { seamTag, seamTitle } from "../names.ts";
import { listsOf, looseLists, type Side, state, update } from "../state.ts";
import {
  deleteBorders,
  extendSide,
  flipSeam,
  moveBorderEarlier,
  renameSeam,
  reverseBorder,
  selectSeam,
  sewTouchingPieces,
} from "../work/seams.ts";
import { unitOfGarment } from "../work/session.ts";
import { button, type Child, card, element, iconButton, section } from "./dom.ts";
import { formatLength } from "./format.ts";
import { isFaulty, seamWarning } from "./wording.ts";

function borderRow(name: string, label: string, ...controls: Child[]): HTMLElement {
  const list = state.lists.get(name);
  const row = element(
    "div",
    "row border",
    element("span", "title", list?.panel),
    element("span", "figure", formatLength(list?.length ?? 0, unitOfGarment())),
    ...controls,
    iconButton("remove", `Delete ${label}`, () => deleteBorders([name])),
  );
  row.dataset.border = name;
  return row;
}

function sideRows(name: string, seam: Seam, side: Side): HTMLElement {
  const letter = side.toUpperCase();
  const adding = state.extending?.seam === name && state.extending.side === side;
  const toggle = (): void => (adding ? update({ extending: null }) : extendSide(name, side));
  const heading = element(
    "div",
    "row",
    element("span", `tag ${side}`, letter),
    element("span", "title", formatLength(seam[`length_${side}`], unitOfGarment())),
    button("Add border", toggle, {
      icon: "plus",
      className: "quiet",
      label: `Add border to side ${letter}`,
      pressed: adding,
    }),
  );
  const rows = seam[side].map((list, index) => {
    const label = `border ${index + 1} of side ${letter}`;
    const earlier = (): void => moveBorderEarlier(name, side, list);
    return borderRow(
      list,
      label,
      index > 0 && iconButton("up", `Move ${label} earlier`, earlier),
      seam[side].length > 1 && iconButton("reverse", `Reverse ${label}`, () => reverseBorder(list)),
    );
  });
  return element("div", "", heading, ...rows);
}

function seamBody(name: string, seam: Seam): Child[] {
  return [
    sideRows(name, seam, "a"),
    sideRows(name, seam, "b"),
    ...seam.warnings.map((warning) => element("p", "warning", seamWarning(name, seam, warning))),
    element(
      "div",
      "actions three",
      button("Flip", () => flipSeam(name), { icon: "flip" }),
      button("Rename", () => renameSeam(name), { icon: "rename", label: "Rename seam" }),
      button("Unpick", () => deleteBorders(listsOf(seam)), { icon: "remove" }),
    ),
  ];
}

function seamCard([name, seam]: [string, Seam]): HTMLElement {
  const open = name === state.selectedSeam;
  const heading = [
    element("span", isFaulty(seam) ? "tag faulty" : "tag thread", seamTag(name)),
    element("span", "title", seamTitle(name)),
    !open && seam.warnings.length > 0 && element("span", "warning", "check"),
    element("span", "figure", formatLength(seam.length_a, unitOfGarment())),
  ];
  const toggle = (): void => selectSeam(open ? null : name);
  return card(`seam ${name}`, heading, toggle, open && seamBody(name, seam));
}

export function seamSection(): HTMLElement {
  const loose = looseLists();
  const find = button("Sew where pieces touch", sewTouchingPieces, { className: "link" });
  return section(
    "Seams",
    ...[...state.seams].map(seamCard),
    state.seams.size === 0 && element("p", "note", "None yet. Two borders make a seam."),
    loose.length > 0 && element("p", "note", "Picked, but not sewn yet:"),
    ...loose.map((name, index) => borderRow(name, `unsewn border ${index + 1}`)),
    state.pieces.size > 0 && find,
  );
}
