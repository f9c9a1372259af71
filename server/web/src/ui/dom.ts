// Builds elements. Strings only ever become text nodes, so no name can turn into markup.

import { type IconName, icon } from "./icons.ts";

export type Child = Node | string | false | null | undefined;

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  const found = document.getElementById(id);
  if (!found) {
    throw new Error(`The page has no #${id}.`);
  }
  return found as T;
}

function present(children: Child[]): (Node | string)[] {
  return children.filter((child): child is Node | string => Boolean(child));
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...present(children));
  return node;
}

export interface ButtonOptions {
  icon?: IconName;
  className?: string;
  /** The tooltip and spoken name, where the text alone would be unclear. */
  label?: string;
  pressed?: boolean;
  disabled?: boolean;
}

let lastPressed: string | null = null;

export function button(
  text: string,
  onClick: () => unknown,
  options: ButtonOptions = {},
): HTMLButtonElement {
  const node = element("button", options.className, options.icon && icon(options.icon), text);
  node.type = "button";
  node.disabled = options.disabled ?? false;
  node.dataset.key = options.label ?? text;
  if (options.label) {
    node.title = options.label;
    node.ariaLabel = options.label;
  }
  if (options.pressed !== undefined) {
    node.ariaPressed = String(options.pressed);
  }
  node.addEventListener("click", ({ detail: clicks }) => {
    // A click may put another button under the pointer, which a double click must not press.
    const name = options.label ?? node.textContent;
    if (clicks < 2 || name === lastPressed) {
      lastPressed = name;
      onClick();
    }
  });
  return node;
}

export function iconButton(name: IconName, label: string, onClick: () => unknown): HTMLElement {
  return button("", onClick, { icon: name, label, className: "quiet icon" });
}

/** A row of buttons, of which one is pressed. */
export function choices<T extends string>(
  label: string,
  values: T[],
  chosen: T | null | undefined,
  choose: (value: T) => unknown,
): HTMLElement {
  const buttons = values.map((value) =>
    button(value, () => value !== chosen && choose(value), { pressed: value === chosen }),
  );
  const row = element("div", "options", ...buttons);
  row.role = "group";
  row.ariaLabel = label;
  return row;
}

export function section(title: string, ...children: Child[]): HTMLElement {
  return element("section", "", element("h2", "", title), ...children);
}

function controlsIn(parent: HTMLElement): HTMLElement[] {
  return [...parent.querySelectorAll<HTMLElement>("[data-key]:enabled")];
}

/**
 * Replaces an element's content, unless it would look the same. The keyboard's focus stays on its
 * control; if that has gone it moves to the nearest one before it, or else to the stage.
 */
export function fill(parent: HTMLElement, ...children: Child[]): void {
  const next = parent.cloneNode() as HTMLElement;
  next.append(...present(children));
  if (next.isEqualNode(parent)) {
    return;
  }
  const before = controlsIn(parent);
  const index = before.indexOf(document.activeElement as HTMLElement);
  parent.replaceChildren(...next.childNodes);
  if (index >= 0) {
    const controls = controlsIn(parent);
    const keys = before.slice(0, index + 1).map(({ dataset }) => dataset.key);
    const kept = keys.flatMap((key) => controls.find(({ dataset }) => dataset.key === key) ?? []);
    (kept.at(-1) ?? controls[0] ?? byId("canvas")).focus({ preventScroll: true });
  }
}

export function download(file: Blob, name: string): void {
  const link = element("a");
  link.href = URL.createObjectURL(file);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** A row that opens to show `body`. `key` keeps the keyboard's focus on it. */
export function card(
  key: string,
  heading: Child[],
  toggle: () => void,
  body: Child[] | false,
): HTMLElement {
  const row = button("", toggle, { className: "row quiet" });
  row.dataset.key = key;
  row.ariaExpanded = String(Boolean(body));
  row.append(...present(heading));
  const content = body && present(body).length > 0 && element("div", "body", ...body);
  return element("div", body ? "card open" : "card", row, content);
}
