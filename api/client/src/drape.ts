import { responseError, SelvageError } from "./errors.js";
import type { DrapeLine, DrapeProgress, DrapeResult } from "./schema.js";
import type { CallOptions } from "./transport.js";

export interface DrapeOptions extends CallOptions {
  /** Is called as the drape goes on, and not at all for one that the daemon knows already. */
  onProgress?: ((progress: DrapeProgress) => void) | undefined;
}

/** Follows a streamed drape to its answer. Any way out of it closes the connection. */
export async function followDrape(
  response: Response,
  { onProgress, signal }: DrapeOptions,
): Promise<DrapeResult> {
  for await (const text of readLines(response, signal)) {
    signal?.throwIfAborted();
    const line = parseLine(text);
    if ("mesh" in line) {
      return line;
    }
    if (!("progress" in line)) {
      throw responseError(response, text);
    }
    onProgress?.(line);
  }
  throw brokenOff();
}

function brokenOff(cause?: unknown): SelvageError {
  return new SelvageError("network_error", "The drape's answer broke off. Try again.", { cause });
}

function parseLine(text: string): DrapeLine {
  try {
    return { ...JSON.parse(text) };
  } catch (cause) {
    throw new SelvageError("unexpected_response", "The answer is not JSON. Check the URL.", {
      cause,
    });
  }
}

async function* readLines(response: Response, signal?: AbortSignal): AsyncGenerator<string> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  if (!reader) {
    return;
  }
  let unfinished = "";
  try {
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      const lines = piece.value.split("\n");
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      yield* lines;
    }
  } catch (cause) {
    signal?.throwIfAborted();
    throw brokenOff(cause);
  } finally {
    await reader.cancel().catch(() => {});
  }
}
