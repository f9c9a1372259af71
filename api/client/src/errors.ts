import type { Problem, ProblemCode } from "./schema.js";

/**
 * The daemon's problem code; or `network_error` when no whole answer came; or `timeout` when none
 * came in time; or `unexpected_response` when something else answered, such as a proxy.
 */
export type ErrorCode = ProblemCode | "network_error" | "timeout" | "unexpected_response";

type Details = Partial<Pick<Problem, "status" | "pointer" | "line" | "offset">> & {
  retryAfter?: number | undefined;
  requestId?: string | undefined;
  cause?: unknown;
};

/** A failed call. For a refusal, `message` is the daemon's `detail`: the cause, and how to fix it. */
export class SelvageError extends Error {
  override readonly name = "SelvageError";
  readonly code: ErrorCode;
  /** The HTTP status, or 0 without an answer. */
  readonly status: number;
  /** A JSON Pointer to the request's field at fault. */
  readonly pointer: string | undefined;
  /** The line at fault in an uploaded text file. */
  readonly line: number | undefined;
  /** The byte at fault in an uploaded file. */
  readonly offset: number | undefined;
  /** Seconds to wait before trying again. */
  readonly retryAfter: number | undefined;
  /** Finds the request in the daemon's log. */
  readonly requestId: string | undefined;

  constructor(code: ErrorCode, message: string, details: Details = {}) {
    super(message, "cause" in details ? { cause: details.cause } : undefined);
    this.code = code;
    this.status = details.status ?? 0;
    this.pointer = details.pointer;
    this.line = details.line;
    this.offset = details.offset;
    this.retryAfter = details.retryAfter;
    this.requestId = details.requestId;
  }
}

export function networkError(url: string, cause?: unknown): SelvageError {
  const message =
    `No answer from ${new URL(url).origin}. Check that Selvage runs there and, ` +
    "in a browser, that its --cors-origin allows this page.";
  return new SelvageError("network_error", message, { cause });
}

export function timeoutError(url: string, milliseconds: number): SelvageError {
  const message =
    `No answer from ${new URL(url).origin} for ${milliseconds / 1000} s. ` +
    "A change may still have been made.";
  return new SelvageError("timeout", message);
}

/** The error for an answer that is not the one asked for. */
export function responseError(response: Response, body: string): SelvageError {
  const details = {
    status: response.status,
    retryAfter: secondsToWait(response.headers.get("Retry-After")),
    requestId: response.headers.get("X-Request-Id") ?? undefined,
  };
  const problem = parseProblem(body);
  if (problem) {
    // A problem that ends a stream arrives under the status 200.
    const status = response.ok ? problem.status : response.status;
    return new SelvageError(problem.code, problem.detail, { ...problem, ...details, status });
  }
  const status = `${response.status} ${response.statusText}`.trim();
  const message = `The answer (HTTP ${status}) is not Selvage's. Check the URL and any proxy.`;
  return new SelvageError("unexpected_response", message, { ...details, cause: body });
}

function parseProblem(body: string): Problem | undefined {
  try {
    const problem = JSON.parse(body);
    const isOurs = typeof problem.code === "string" && typeof problem.detail === "string";
    return isOurs ? problem : undefined;
  } catch {
    return undefined;
  }
}

/** Retry-After holds seconds or a date. */
function secondsToWait(header: string | null): number | undefined {
  if (header === null) {
    return undefined;
  }
  const seconds = /^\d+$/.test(header) ? Number(header) : (Date.parse(header) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, Math.ceil(seconds));
}
