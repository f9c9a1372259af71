// The sidebar's sections about the body, the fabric and the finished garment.

import type { ExportFormat } from "selvage-client";
import { FABRICS, state, update } from "../state.ts";
import { bodyName, MANNEQUIN, removeBody, turnBody, useMannequin } from "../work/body.ts";
import { chooseFabric, downloadResult, join } from "../work/draping.ts";
import { unitOfGarment } from "../work/session.ts";
import { faults, misplacedPiece, resultConcerns, unsewn } from "./concerns.ts";
import { button, byId, type Child, choices, element, section } from "./dom.ts";

const OTHER_FORMATS: ExportFormat[] = ["obj", "ply", "stl", "json"];

export function bodySection(): HTMLElement {
  const name = bodyName();
  const isOwn = name !== undefined && name !== MANNEQUIN;
  return section(
    "Body",
    element(
      "div",
      "options",
      button(MANNEQUIN, useMannequin, { pressed: name === MANNEQUIN }),
      button("Your file…", () => byId("body-file").click(), { pressed: isOwn }),
      button("None", removeBody, { pressed: name === undefined, label: "No body" }),
    ),
    isOwn && element("p", "note", `“${name}” should stand upright, and face you.`),
    isOwn &&
      element(
        "div",
        "actions",
        button("Stand it up", () => turnBody("x"), { icon: "up" }),
        button("Turn it", () => turnBody("y"), { icon: "turn" }),
      ),
  );
}

export function checkSection(): Child {
  const causes = [...faults(), ...misplacedPiece(), ...unsewn()];
  const texts = [...causes.map(([text]) => text), ...resultConcerns()];
  return (
    texts.length > 0 && section("To check", ...texts.map((text) => element("p", "warning", text)))
  );
}

export function fabricSection(): HTMLElement {
  const row = choices("Fabric", FABRICS, state.fabric, chooseFabric);
  row.classList.add("fabrics");
  return section("Fabric", row);
}

export function fitSection(): Child {
  const choose = (view: string): void => update({ showsFit: view === "Tightness" });
  return (
    state.result?.maps &&
    section(
      "Show",
      choices("Show", ["Cloth", "Tightness"], state.showsFit ? "Tightness" : "Cloth", choose),
    )
  );
}

export function formatSection(): Child {
  const unit = unitOfGarment();
  const buttons = OTHER_FORMATS.map((format) =>
    button(format.toUpperCase(), () => downloadResult(format), {
      label: `Download ${format.toUpperCase()}`,
    }),
  );
  return (
    state.result &&
    section(
      "Other formats",
      element("div", "options", ...buttons),
      unit && element("p", "note", `These are in ${unit}. The GLB file is in metres.`),
    )
  );
}

export function joinSection(): Child {
  const weld = button("Weld", () => join("weld"));
  const bridge = button("Bridge", () => join("bridge"));
  const about = "For a simulator of your own: weld each seam shut, or bridge it with a strip.";
  return (
    state.seams.size > 0 &&
    section(
      "Join without draping",
      element("div", "options", weld, bridge),
      element("p", "note", about),
    )
  );
}
