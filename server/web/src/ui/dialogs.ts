// Questions to the user. Dismissing one cancels the action that asked it.

import type { Unit } from "selvage-client";
import type { Vector3 } from "three";
import { convert, UNITS } from "../units.ts";
import { byId, type Child, element } from "./dom.ts";
import { formatLength } from "./format.ts";

/** The longest name that fits the server's 128 bytes, with a seam's number before it. */
const NAME_BYTES = 120;

function answer(value: string, className: string, ...content: Child[]): HTMLElement {
  return Object.assign(element("button", className, ...content), { value });
}

function option(value: string, text: string, remark: string): HTMLElement {
  return answer(value, "option", element("strong", "", text), " ", element("span", "", remark));
}

function footer(...buttons: Child[]): HTMLElement {
  const cancel = Object.assign(element("button", "", "Cancel"), { type: "button" });
  cancel.addEventListener("click", () => byId<HTMLDialogElement>("dialog").close());
  return element("div", "choices", cancel, ...buttons);
}

/** Gives the value of the button that was pressed, or "" if the dialog was dismissed. */
function show(title: string, ...content: Child[]): Promise<string> {
  const dialog = byId<HTMLDialogElement>("dialog");
  const form = element("form", "", element("h2", "", title), ...content);
  form.method = "dialog";
  dialog.replaceChildren(form);
  dialog.ariaLabel = title;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true });
  });
}

async function ask(title: string, ...content: Child[]): Promise<string> {
  const value = await show(title, ...content);
  if (value === "") {
    throw new DOMException("The user dismissed the dialog.", "AbortError");
  }
  return value;
}

function keyField(): { input: HTMLInputElement; content: Child[] } {
  const input = Object.assign(element("input"), {
    type: "password",
    autocomplete: "off",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
    title: "Letters, digits and punctuation, with no spaces",
  });
  const about = "Whoever runs the server can give you one. It is kept until you close this tab.";
  return { input, content: [element("p", "", about), element("label", "", "Key", input)] };
}

/** Asks until the user gives a key: nothing works without one. */
export async function askForKey(lastWasWrong: boolean): Promise<string> {
  const { input, content } = keyField();
  const refusal = element("p", "warning", "The server did not accept that key. Try it again.");
  refusal.role = "alert";
  const buttons = element("div", "choices", answer("use", "primary", "Use this key"));
  while (!input.validity.valid) {
    await show("This server needs a key", ...content, lastWasWrong && refusal, buttons);
  }
  return input.value.trim();
}

export async function askForOtherKey(): Promise<string> {
  const { input, content } = keyField();
  await ask("Use another key", ...content, footer(answer("use", "primary", "Use this key")));
  return input.value.trim();
}

/** `sample` is something's extent in the file's numbers. `splits` offers to keep a mesh whole. */
export async function askForUnit(
  subject: string,
  sample?: { of: string; size: Vector3 },
  splits = false,
): Promise<{ unit: Unit; whole: boolean }> {
  const longest = sample && Math.max(...sample.size.toArray());
  const options = (Object.keys(UNITS) as Unit[]).map((unit) => {
    const length = longest ? formatLength(convert(longest, unit, "cm"), "cm") : "";
    return option(unit, UNITS[unit].name, length);
  });
  const whole = Object.assign(element("input"), { type: "checkbox" });
  const about = sample
    ? `The file does not say. Choose the unit that gives ${sample.of} the right length.`
    : "The file does not say. Look at the export settings of the program that made it.";
  const unit = await ask(
    `Which unit is ${subject} in?`,
    element("p", "", about),
    splits && element("label", "choice", whole, "Keep each file whole, as one piece"),
    element("div", "list", ...options),
    footer(),
  );
  return { unit: unit as Unit, whole: whole.checked };
}

type Destination = "add" | "replace" | "new";

export function askWhereItGoes(fileName: string, hasSamePieces: boolean): Promise<Destination> {
  const options = [
    hasSamePieces && option("replace", "Replace the pieces", "Keeps the seams, as for a new size"),
    option("new", "Start a new garment", "This one stays under Recent"),
    option("add", "Add to the table", "Beside the other pieces"),
  ];
  const list = element("div", "list", ...options);
  return ask(`What is ${fileName} for?`, list, footer()) as Promise<Destination>;
}

export async function askIfBody(fileName: string): Promise<boolean> {
  const options = [
    option("body", "The body", "To wear the garment"),
    option("pieces", "Pieces of cloth", "For the table"),
  ];
  const list = element("div", "list", ...options);
  return (await ask(`What is in ${fileName}?`, list, footer())) === "body";
}

function objectionTo(name: string, isTaken: boolean): string {
  if (/^\.{0,2}$|\p{Cc}|\p{Cs}/u.test(name)) {
    return "Use some letters or digits.";
  }
  if (new TextEncoder().encode(name).length > NAME_BYTES) {
    return "That name is too long.";
  }
  return isTaken ? "Another piece has that name." : "";
}

/** Undefined if the name stays as it is. */
export async function askForName(
  title: string,
  old: string,
  isTaken: (name: string) => boolean,
): Promise<string | undefined> {
  const input = Object.assign(element("input"), { value: old, required: true });
  input.addEventListener("focus", () => input.select());
  input.addEventListener("input", () => {
    const name = input.value.trim();
    input.setCustomValidity(objectionTo(name, name !== old && isTaken(name)));
  });
  await ask(title, element("label", "", "Name", input), footer(answer("ok", "primary", "Rename")));
  return input.value.trim() === old ? undefined : input.value.trim();
}
