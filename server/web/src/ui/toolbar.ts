// The steps, the tools of each, and the buttons that point the camera.

import { type Step, state, type Tool, update } from "../state.ts";
import { SIDES } from "../view/stage.ts";
import type { Views } from "../view/views.ts";
import { acceptsActions } from "../work/actions.ts";
import { goTo } from "../work/draping.ts";
import { button, byId, element, fill } from "./dom.ts";
import type { IconName } from "./icons.ts";

interface ToolButton {
  tool: Tool;
  icon: IconName;
  text: string;
  help: string;
}

const STEPS: Record<Step, string> = { sew: "Sew", place: "Place", wear: "Wear" };
const MOVE: ToolButton = { tool: "move", icon: "move", text: "Move", help: "Drag a piece" };

/** In the order of their keys, from 1. */
export const TOOLS: Record<Step, ToolButton[]> = {
  sew: [
    { tool: "pick", icon: "pick", text: "Pick border", help: "Click a side, or drag along it" },
    { tool: "ends", icon: "ends", text: "Two ends", help: "Start and end a border anywhere" },
    MOVE,
    { tool: "turn", icon: "turn", text: "Turn", help: "Drag a piece round its centre" },
  ],
  place: [{ tool: "pick", icon: "body", text: "Set", help: "Click the body" }, MOVE],
  wear: [],
};

const STAGE_KEYS: Record<Step, string> = {
  sew: "N and P step along the outlines, with Shift finely. Enter picks. Arrows pan.",
  place: "Enter sets the piece at the cross. Arrows pan, and with Shift they turn.",
  wear: "Arrows pan, and with Shift they turn.",
};

export function chooseTool(tool: Tool): void {
  update({ tool, firstEnd: null });
}

function stepButton([step, text]: [string, string], index: number): HTMLElement {
  const node = button(text, () => acceptsActions() && goTo(step as Step), { className: "quiet" });
  const number = element("span", "number", String(index + 1));
  number.ariaHidden = "true";
  node.prepend(number);
  node.ariaCurrent = step === state.step ? "step" : null;
  return node;
}

function toolButton({ tool, icon, text, help }: ToolButton, index: number): HTMLElement {
  const node = button(text, () => chooseTool(tool), { icon, pressed: state.tool === tool });
  node.title = `${help} (${index + 1})`;
  return node;
}

function cameraButtons(views: Views): HTMLElement[] {
  if (state.step === "sew") {
    return [button("Fit", () => views.fit(), { icon: "fit" })];
  }
  const sides = { Front: SIDES.front, Back: SIDES.back, Side: SIDES.side, Above: SIDES.above };
  return Object.entries(sides).map(([text, side]) => button(text, () => views.fit(side)));
}

export function showToolbar(views: Views): void {
  fill(byId("steps"), ...Object.entries(STEPS).map(stepButton));
  fill(byId("tools"), ...TOOLS[state.step].map(toolButton));
  fill(byId("camera"), ...cameraButtons(views));
  // A disabled button would drop the keyboard's focus.
  byId("undo").ariaDisabled = String(!state.history.undo);
  byId("redo").ariaDisabled = String(!state.history.redo);
  byId("legend").hidden = !(state.step === "wear" && state.showsFit && state.result?.maps);
  byId("keys").textContent = STAGE_KEYS[state.step];
  Object.assign(document.body.dataset, { step: state.step, tool: state.tool, link: state.link });
  document.body.classList.toggle("waiting", !acceptsActions());
}
