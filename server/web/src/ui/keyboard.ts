import { Vector3 } from "three";
import { placedBox, sizeOf } from "../geometry.ts";
import { state } from "../state.ts";
import { act } from "../work/actions.ts";
import { shiftPiece } from "../work/pieces.ts";
import { travel } from "../work/session.ts";
import { cancel } from "./hint.ts";
import { chooseTool, TOOLS } from "./toolbar.ts";

/** A nudge, as a share of the piece's diagonal. */
const NUDGE = 0.02;
const NUDGES = new Map([
  ["arrowleft", new Vector3(-1, 0, 0)],
  ["arrowright", new Vector3(1, 0, 0)],
  ["arrowup", new Vector3(0, 1, 0)],
  ["arrowdown", new Vector3(0, -1, 0)],
  ["pageup", new Vector3(0, 0, -1)],
  ["pagedown", new Vector3(0, 0, 1)],
]);

type Action = (() => void) | undefined;

function nudgeFor(key: string): Action {
  const way = NUDGES.get(key);
  const name = state.selectedPiece ?? "";
  const piece = state.pieces.get(name);
  const leavesTable = state.step === "sew" && way?.z !== 0;
  if (!way || !piece || state.tool !== "move" || leavesTable) {
    return undefined;
  }
  const length = sizeOf(placedBox(piece.shape, piece.table)).length() * NUDGE;
  return () => shiftPiece(name, way.clone().setLength(length));
}

function actionFor(event: KeyboardEvent, fitView: () => void): Action {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey) {
    const way = key === "y" || event.shiftKey ? "redo" : "undo";
    return key === "z" || key === "y" ? () => act(() => travel(way)) : undefined;
  }
  const numbered = TOOLS[state.step][Number(key) - 1];
  if (numbered) {
    return () => chooseTool(numbered.tool);
  }
  if (key === "escape") {
    return cancel;
  }
  return key === "f" ? fitView : nudgeFor(key);
}

export function connectKeyboard(fitView: () => void): void {
  const listener = (event: KeyboardEvent): void => {
    const isElsewhere = event.altKey || document.querySelector("dialog[open], :popover-open");
    const action = isElsewhere ? undefined : actionFor(event, fitView);
    if (action) {
      event.preventDefault();
      event.stopPropagation();
      action();
    }
  };
  // Before the camera's controls, which also listen for the arrow keys.
  addEventListener("keydown", listener, { capture: true });
}
