import type { ExportFormat } from "selvage-client";
import { type Shape, state, update } from "../state.ts";
import { MOST_OPENINGS_NUMBERED } from "../view/result.ts";
import { canFold, downloadSewn, sew } from "../work/sewing.ts";
import { button, byId, type Child, choice, element, fill } from "./dom.ts";
import { count, formatLength } from "./format.ts";
import { panelSection } from "./panel-list.ts";
import { borderSection, seamSection } from "./seam-list.ts";

const FORMATS: ExportFormat[] = ["obj", "glb", "ply", "stl", "json"];

let shownCard = "";

function resultSections({ record, loops }: Shape): Child[] {
  const downloads = FORMATS.map((format) =>
    button(format.toUpperCase(), () => downloadSewn(format), {
      icon: "download",
      label: `Download ${format.toUpperCase()}`,
      className: format === FORMATS[0] ? "primary" : "",
    }),
  );
  const openings = loops
    .slice(0, MOST_OPENINGS_NUMBERED)
    .map((loop, index) =>
      element(
        "div",
        "row",
        element("span", "tag opening", String(index + 1)),
        element("span", "title", `Opening ${index + 1}`),
        element("span", "figure", `${formatLength(loop.length)} around`),
      ),
    );
  const unlisted = loops.length - openings.length;
  const pieces = count(record.topology.components, "piece");
  return [
    element("h2", "", "Download"),
    element("div", "actions three", ...downloads),
    element("p", "note", `${pieces}, ${count(record.triangle_count, "triangle")}`),
    ...record.warnings.map(({ detail }) => element("p", "warning", detail)),
    element("h2", "", count(loops.length, "opening")),
    ...openings,
    unlisted > 0 && element("p", "note", `And ${unlisted} more.`),
    element(
      "p",
      "note",
      "The cloth is joined, not draped. Lengths are as drawn, stretched across the seams.",
    ),
  ];
}

function sewControls(): Child[] {
  const method = (value: typeof state.method, text: string, help: string): HTMLElement =>
    choice("radio", text, help, state.method === value, () => update({ method: value }));
  const methods = element(
    "fieldset",
    "",
    method("weld", "Weld", "Pull the two borders of each seam together"),
    method("bridge", "Bridge", "Move nothing, and fill each seam with a strip of cloth"),
  );
  methods.ariaLabel = "How to join the seams";
  const foldHelp = "Stand the flat panels up as a front and a back. The table stays as it is";
  return [
    methods,
    canFold(state) &&
      choice("checkbox", "Fold into 3D", foldHelp, state.fold, (fold) => update({ fold })),
    button("Sew", sew, { className: "primary", disabled: state.seams.size === 0 }),
  ];
}

export function showSidebar(): void {
  const sections = byId("sections");
  if (state.sewn) {
    fill(sections, ...resultSections(state.sewn));
    const back = button("Back to the table", () => update({ sewn: null }), { icon: "back" });
    // It takes the place of Sew, and so the keyboard's focus.
    back.dataset.key = "Sew";
    fill(byId("finish"), back);
  } else {
    fill(sections, panelSection(), borderSection(), seamSection());
    fill(byId("finish"), ...sewControls());
  }

  const card = sections.querySelector(state.sewn ? ".actions" : ".card.open");
  if (card && card.textContent !== shownCard) {
    card.scrollIntoView({ block: "nearest" });
  }
  shownCard = card?.textContent ?? "";
}
