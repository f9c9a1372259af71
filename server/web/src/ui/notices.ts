// Messages in the sidebar. Each goes when its cause does.

import { button, byId, element, iconButton } from "./dom.ts";

export interface Offer {
  text: string;
  act: () => unknown;
}

interface Terms {
  offer?: Offer | undefined;
  /** The message stays while this is true. Without it, the message goes at the next action. */
  holds?: () => boolean;
}

const shown = new Map<HTMLElement, Terms>();

function remove(notice: HTMLElement): void {
  notice.remove();
  shown.delete(notice);
}

function removeWhere(isOver: (terms: Terms, notice: HTMLElement) => boolean): void {
  for (const [notice, terms] of shown) {
    if (isOver(terms, notice)) {
      remove(notice);
    }
  }
}

export function notify(kind: "info" | "caution" | "error", text: string, terms: Terms = {}): void {
  const { offer } = terms;
  const notice = element("div", `notice ${kind}`, element("p", "", text));
  if (offer) {
    const accept = (): void => {
      remove(notice);
      offer.act();
    };
    notice.append(button(offer.text, accept));
  }
  notice.append(iconButton("close", "Dismiss", () => remove(notice)));
  if (kind === "error") {
    notice.role = "alert";
  }
  removeWhere((_, old) => old.textContent === notice.textContent);
  shown.set(notice, terms);
  byId("notices").prepend(notice);
}

export function dropOutdatedNotices(): void {
  removeWhere(({ holds }) => holds?.() === false);
}

export function dropNoticesOfLastAction(): void {
  removeWhere(({ holds }) => holds === undefined);
}
