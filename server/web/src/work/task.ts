// Long work: it shows its progress, and the user can cancel it.

import type { UploadOptions } from "selvage-client";
import { state, update } from "../state.ts";
import { abortable, abortCalls, isUnanswered, server } from "./server.ts";

const PROBE_MILLISECONDS = 4000;

export function reportProgress(share: number | null, text = state.task?.text): void {
  if (state.task && text) {
    update({ task: { text, share } });
  }
}

/** The options of a call that sends a file. */
export function sending(): Pick<UploadOptions, "signal" | "onProgress"> {
  return {
    ...abortable(),
    onProgress: ({ phase, loaded, total }) =>
      reportProgress(phase === "sending" && loaded > 0 ? loaded / total : null),
  };
}

/** Long calls have no time limit, so a short one beside them tells a busy server from a dead one. */
export async function withTask<T>(text: string, work: () => Promise<T>): Promise<T> {
  const outer = state.task;
  const ended = new AbortController();
  const probe = (): Promise<unknown> =>
    server()
      .api.GET("/healthz", { signal: ended.signal })
      .catch((error) => isUnanswered(error) && abortCalls(error));
  const timer = setInterval(probe, PROBE_MILLISECONDS);
  update({ task: { text, share: null } });
  try {
    return await work();
  } finally {
    clearInterval(timer);
    ended.abort();
    update({ task: outer });
  }
}
