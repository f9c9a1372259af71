// Runs the user's actions one after another. After any failure it reads the session again, so the
// page never goes on showing what the server does not have.

import type { Change } from "selvage-client";
import { state, update } from "../state.ts";
import { askForKey } from "../ui/dialogs.ts";
import { dropNoticesOfLastAction, notify } from "../ui/notices.ts";
import { explain, whyMissing } from "../ui/wording.ts";
import { notes } from "./recent.ts";
import { allowCalls, hasCode, hasKey, isCancellation, isUnanswered, setKey } from "./server.ts";
import { closeLocalTable, edit, refresh } from "./session.ts";

/** An action that has waited this long was aimed at a picture that may be out of date. */
const STALE_MILLISECONDS = 3000;
const RETRY_MILLISECONDS = 2000;

let queue = Promise.resolve();
let unfinished = 0;

export function adoptKey(key: string): void {
  setKey(key);
  closeLocalTable();
}

/** Runs `work` until the server answers it and accepts the key. */
export async function insist(work: () => Promise<void>): Promise<void> {
  try {
    for (;;) {
      allowCalls();
      try {
        return await work();
      } catch (error) {
        if (hasCode(error, "unauthorized")) {
          adoptKey(await askForKey(hasKey()));
        } else if (isUnanswered(error)) {
          update({ link: "down" });
          await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
        } else {
          throw error;
        }
      }
    }
  } finally {
    update({ link: "up" });
  }
}

function report(error: unknown, wasStored: boolean): void {
  if (isUnanswered(error)) {
    const outcome = wasStored ? "was saved" : "did not go through, so please repeat it";
    notify(wasStored ? "info" : "caution", `The server is back. Your last step ${outcome}.`);
  } else if (hasCode(error, "unauthorized")) {
    notify("info", "The server accepts this key. Please repeat your last step.");
  } else if (!isCancellation(error)) {
    notify("error", explain(error));
  }
}

/** `revision` is the session's from before the work that failed. */
async function recover(error: unknown, revision: number): Promise<void> {
  update({ moving: null, gathering: null, ...(isUnanswered(error) && { link: "down" }) });
  try {
    if (hasCode(error, "unauthorized")) {
      adoptKey(await askForKey(hasKey()));
    }
    await insist(refresh);
    report(error, state.revision !== revision);
  } catch (failure) {
    notify("error", hasCode(failure, "not_found") ? whyMissing(notes()) : explain(failure));
  }
}

async function attempt(work: () => Promise<unknown>): Promise<void> {
  const [{ id }, { revision }] = [notes(), state];
  allowCalls();
  try {
    await work();
  } catch (error) {
    await recover(error, notes().id === id ? revision : state.revision);
  }
}

/** Runs `work` after the work before it. */
export function enqueue(work: () => Promise<unknown>): void {
  unfinished++;
  document.body.dataset.busy = "true";
  queue = queue
    .then(() => attempt(work))
    .then(() => {
      document.body.dataset.busy = String(--unfinished > 0);
    });
}

/** False while the page is waiting for the server. Clicks are then ignored, and not saved up. */
export function acceptsActions(): boolean {
  return state.link === "up" && state.task === null;
}

/** Runs something that the user has asked for. */
export function act(work: () => Promise<unknown>): void {
  const askedAt = performance.now();
  if (acceptsActions()) {
    enqueue(async () => {
      if (performance.now() - askedAt < STALE_MILLISECONDS) {
        dropNoticesOfLastAction();
        await work();
      }
    });
  }
}

/** An action that is one edit. `plan` sees the session as the actions before it have left it. */
export function change(plan: () => Change[]): void {
  act(async () => {
    const changes = plan();
    if (changes.length > 0) {
      await edit(changes);
    }
  });
}
