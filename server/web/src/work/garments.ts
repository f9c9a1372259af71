// Starts a garment, or returns to an earlier one.

import { notify } from "../ui/notices.ts";
import { explain, whyMissing } from "../ui/wording.ts";
import { MANNEQUIN, uploadMannequin } from "./body.ts";
import { BLANK_NOTES, isUntouched, type Notes, sessionsToResume } from "./recent.ts";
import { abortable, hasCode, server } from "./server.ts";
import { lookForTouching, open } from "./session.ts";

/** An empty table, with the mannequin standing by. The last garment stays among the recent ones. */
export async function beginGarment(): Promise<void> {
  const { id: mesh } = await uploadMannequin();
  const { id } = await server().createSession({ unit: "cm", body: { mesh } }, abortable());
  await open({ ...BLANK_NOTES, id, freshAt: 1, bodies: { [mesh]: MANNEQUIN } });
}

/** Gives the reason if the server refuses it. */
async function tryToOpen(target: Notes): Promise<string | undefined> {
  try {
    await open(target);
  } catch (error) {
    if (hasCode(error, "not_found")) {
      return whyMissing(target);
    }
    if (hasCode(error, "store_newer", "store_damaged", "too_large", "forbidden")) {
      return explain(error);
    }
    throw error;
  }
  await lookForTouching();
  return undefined;
}

export async function reopen(target: Notes): Promise<void> {
  const refusal = await tryToOpen(target);
  if (refusal) {
    notify("error", refusal);
  }
}

/** Opens the newest garment that this server has under this key. False if there is none. */
export async function resume(): Promise<boolean> {
  for (const [index, target] of sessionsToResume().entries()) {
    const refusal = await tryToOpen(target);
    if (!refusal) {
      return true;
    }
    if (index === 0 && !isUntouched(target)) {
      notify("caution", refusal);
    }
  }
  return false;
}
