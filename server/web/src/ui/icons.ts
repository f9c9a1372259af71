const SVG = "http://www.w3.org/2000/svg";

/** Stroked paths on a grid of 24. */
const PATHS = {
  plus: "M12 5v14M5 12h14",
  folder: "M3 6h6l2 3h10v10H3z",
  undo: "M8 5L4 9l4 4M4 9h11a5 5 0 010 10h-5",
  redo: "M16 5l4 4-4 4M20 9H9a5 5 0 000 10h5",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  pick: "M4 20V4h16M10 10l4 11 2-5 5-2z",
  ends: "M3 17h4v4H3zM17 3h4v4h-4zM6 17c1-6 5-10 11-11",
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  turn: "M20 13a8 8 0 11-2-6l2 2M20 4v5h-5",
  turnLeft: "M4 13a8 8 0 102-6L4 9M4 4v5h5",
  mirror: "M12 3v18M8 7v10H2zM16 7v10h6z",
  flip: "M4 6l16 12M4 18L20 6M4 4v16M20 4v16",
  reverse: "M4 8h15M16 5l3 3-3 3M20 16H5M8 13l-3 3 3 3",
  remove: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  close: "M6 6l12 12M18 6L6 18",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  up: "M12 19V5M6 11l6-6 6 6",
  rename: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  body: "M12 3a2 2 0 100 4 2 2 0 000-4zM4 13l5-4h6l5 4M10 9v12M14 9v12M10 15h4",
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): SVGElement {
  const svg = document.createElementNS(SVG, "svg");
  const path = document.createElementNS(SVG, "path");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", PATHS[name]);
  svg.append(path);
  return svg;
}
