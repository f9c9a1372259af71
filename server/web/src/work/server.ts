// The connection to the daemon. The page reaches it through these clients alone.

import { DragError, Selvage, SelvageError } from "selvage-client";
import { state, update } from "../state.ts";
import { recall, remember } from "./memory.ts";

/** When the page says that it is waiting, and when it gives a short call up. */
const SLOW_MILLISECONDS = 1500;
const TIMEOUT_MILLISECONDS = 10_000;

let key = recall<string>("sessionStorage", "key");
let clients = connect();
let controller = new AbortController();
let overdue = 0;

function countOverdue(change: number): void {
  overdue += change;
  if (state.link !== "down") {
    update({ link: overdue > 0 ? "slow" : "up" });
  }
}

async function sendWatched(request: Request): Promise<Response> {
  let isOverdue = false;
  const timer = setTimeout(() => {
    isOverdue = true;
    countOverdue(1);
  }, SLOW_MILLISECONDS);
  try {
    return await fetch(request);
  } finally {
    clearTimeout(timer);
    if (isOverdue) {
      countOverdue(-1);
    }
  }
}

function connect(): Record<"quick" | "patient", Selvage> {
  return {
    quick: new Selvage(".", { key, fetch: sendWatched, timeout: TIMEOUT_MILLISECONDS }),
    patient: new Selvage(".", { key }),
  };
}

/** For calls that are answered at once. */
export function server(): Selvage {
  return clients.quick;
}

/** For calls that take as long as they take, inside `withTask`. */
export function patientServer(): Selvage {
  return clients.patient;
}

export function hasKey(): boolean {
  return key !== undefined;
}

export function setKey(newKey: string): void {
  key = newKey;
  remember("sessionStorage", "key", key);
  clients = connect();
}

/** The option that lets `abortCalls` end a call. */
export function abortable(): { signal: AbortSignal } {
  return { signal: controller.signal };
}

/** Ends the running action's calls, and those that it would still make. */
export function abortCalls(reason?: unknown): void {
  controller.abort(reason);
}

export function allowCalls(): void {
  controller = new AbortController();
}

export function causeOf(error: unknown): unknown {
  return error instanceof DragError ? error.cause : error;
}

export function hasCode(error: unknown, ...codes: SelvageError["code"][]): boolean {
  const cause = causeOf(error);
  return cause instanceof SelvageError && codes.includes(cause.code);
}

/** Whether no answer came from the daemon, so that a change may or may not have been made. */
export function isUnanswered(error: unknown): boolean {
  return hasCode(
    error,
    "network_error",
    "timeout",
    "unexpected_response",
    "bad_gateway",
    "gateway_timeout",
    "store_unavailable",
  );
}

export function isCancellation(error: unknown): boolean {
  const cause = causeOf(error);
  return cause instanceof DOMException && cause.name === "AbortError";
}
