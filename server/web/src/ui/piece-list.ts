// The sidebar's pieces, and the size and detail in which they are cut.

import { type Piece, state } from "../state.ts";
import { pieceColour } from "../view/palette.ts";
import { actAndDrapeAgain } from "../work/draping.ts";
import { currentCut, cutAgain, SPACINGS } from "../work/patterns.ts";
import {
  mirrorPiece,
  removePiece,
  renamePiece,
  selectPiece,
  takeOffBody,
  turnPiece,
  turnPieceOver,
} from "../work/pieces.ts";
import { notes, type Source } from "../work/recent.ts";
import { seamsOn } from "../work/seams.ts";
import { button, type Child, card, choices, element, section } from "./dom.ts";
import { count } from "./format.ts";

function tableActions(name: string): Child[] {
  return [
    button("Mirror", () => mirrorPiece(name), { icon: "mirror" }),
    button("Turn over", () => turnPieceOver(name), { icon: "reverse" }),
    button("Rename", () => renamePiece(name), { icon: "rename", label: "Rename piece" }),
    button("Remove", () => removePiece(name), { icon: "remove", label: "Remove piece" }),
  ];
}

function bodyActions(name: string): Child[] {
  return [
    button("Upside down", () => turnPiece(name, 180), { icon: "reverse" }),
    button("Take off", () => takeOffBody(name), { icon: "close" }),
  ];
}

function pieceActions(name: string, { placed }: Piece): Child {
  const onTable = state.step === "sew";
  const degrees = onTable ? 90 : 15;
  return (
    (onTable || placed) &&
    element(
      "div",
      "actions",
      button(`Left ${degrees}°`, () => turnPiece(name, degrees), { icon: "turnLeft" }),
      button(`Right ${degrees}°`, () => turnPiece(name, -degrees), { icon: "turn" }),
      ...(onTable ? tableActions(name) : bodyActions(name)),
    )
  );
}

function pieceCard([name, piece]: [string, Piece]): HTMLElement {
  const open = name === state.selectedPiece;
  const swatch = element("span", "swatch");
  swatch.style.background = pieceColour(piece.ordinal);
  const place = piece.placed ? "placed" : "to place";
  const status = state.step === "sew" ? count(seamsOn(name).size, "seam") : place;
  const heading = [swatch, element("span", "title", name), element("span", "figure", status)];
  const toggle = (): void => selectPiece(open ? null : name);
  return card(`piece ${name}`, heading, toggle, open && [pieceActions(name, piece)]);
}

export function pieceSection(): HTMLElement {
  const none = state.pieces.size === 0 && element("p", "note", "None yet.");
  return section("Pieces", ...[...state.pieces].map(pieceCard), none);
}

/** A section for each pattern on the table that `controls` has something for. */
function perPattern(title: string, controls: (source: Source) => Child): Child[] {
  const sources = notes().sources.filter(currentCut);
  return sources.map((source) => {
    const content = controls(source);
    const made =
      content && section(sources.length > 1 ? `${title} of ${source.name}` : title, content);
    if (made) {
      made.dataset.source = source.key;
    }
    return made;
  });
}

export function sizeSections(): Child[] {
  return perPattern("Size", (source) => {
    const choose = (size: string): void => actAndDrapeAgain(() => cutAgain(source.key, { size }));
    return source.sizes.length > 1
      ? choices("Size", source.sizes, currentCut(source)?.size, choose)
      : element("p", "note", "This file has one size. Drop another size’s file to keep the seams.");
  });
}

export function detailSections(): Child[] {
  const names = Object.keys(SPACINGS) as (keyof typeof SPACINGS)[];
  return perPattern("Detail", (source) => {
    const chosen = names.find((name) => SPACINGS[name] === currentCut(source)?.spacing);
    return choices("Detail", names, chosen, (name) =>
      actAndDrapeAgain(() => cutAgain(source.key, { spacing: SPACINGS[name] })),
    );
  });
}
