import createClient, { type Client, defaultPathSerializer } from "openapi-fetch";
import { networkError, responseError, SelvageError, timeoutError } from "./errors.js";
import type { EdgeList, GatherResult, paths } from "./schema.js";

type ListPath = "/v1/sessions/{id}/lists/{name}";
type GatherPath = `${ListPath}/gather`;
type With<Base, Members> = Omit<Base, keyof Members> & Members;

/** The operation, with `Answer` as the body of its 200. */
type Answering<Operation extends { responses: object }, Answer> = With<
  Operation,
  { responses: With<Operation["responses"], { 200: { content: { "application/json": Answer } } }> }
>;

/**
 * The contract also allows the short answers of `expand=none`. A union with those would stop
 * programs that read a list's `edges` from compiling, so these two have their default answers.
 */
type Routes = With<
  paths,
  Record<ListPath, With<paths[ListPath], { put: Answering<paths[ListPath]["put"], EdgeList> }>> &
    Record<GatherPath, { post: Answering<paths[GatherPath]["post"], GatherResult> }>
>;

/** Every route of the contract, typed by openapi-fetch. A failed call throws a SelvageError. */
export type Api = Client<Routes>;

export type Fetch = (request: Request) => Promise<Response>;

/** The type of an answer that is read line by line, as it arrives. */
export const NDJSON = "application/x-ndjson";

export interface CallOptions {
  /** Ends the call, which then throws the signal's reason. A change may still have been made. */
  signal?: AbortSignal | undefined;
}

/** Calls `onSign` whenever the daemon shows that it is still there. */
type Sender = (request: Request, onSign: () => void) => Promise<Response>;

const timeouts = new WeakMap<Api, number | undefined>();

export function createApi(
  baseUrl: string,
  secret: string | undefined,
  send: Fetch,
  timeout?: number,
): Api {
  if (timeout !== undefined && !(timeout > 0 && timeout < 2 ** 31)) {
    throw new RangeError(
      `The timeout must be a number of milliseconds above 0, but is ${timeout}.`,
    );
  }
  const api = createClient<Routes>({
    baseUrl,
    headers: secret ? { Authorization: `Bearer ${secret}` } : {},
    fetch: withTypedErrors((request) => send(request), timeout),
    pathSerializer: serializePath,
  });
  timeouts.set(api, timeout);
  return api;
}

/** A `fetch` for one call of `api`, which fails as its others do. */
export function fetchThrough(api: Api, send: Sender): Fetch {
  return withTypedErrors(send, timeouts.get(api));
}

/** The body of a call that has one. */
export async function dataOf<T>(call: Promise<{ data?: T; response: Response }>): Promise<T> {
  const { data, response } = await call.catch((cause: unknown) => {
    throw cause instanceof SyntaxError
      ? new SelvageError("unexpected_response", "The answer is not JSON. Check the URL.", { cause })
      : cause;
  });
  if (data === undefined) {
    throw responseError(response, "");
  }
  return data;
}

/** A copy of the request that is aborted once `restart` has not been called for so long. */
function withTimeout(original: Request, milliseconds: number | undefined) {
  if (milliseconds === undefined) {
    return { request: original, restart: () => {}, stop: () => {} };
  }
  const silence = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const stop = (): void => clearTimeout(timer);
  const restart = (): void => {
    stop();
    timer = setTimeout(() => silence.abort(timeoutError(original.url, milliseconds)), milliseconds);
  };
  restart();
  const signal = AbortSignal.any([original.signal, silence.signal]);
  return { request: new Request(original, { signal }), restart, stop };
}

/** The answer's body, which calls `onSign` now and for each part that arrives. */
function watched(response: Response, onSign: () => void): Response {
  onSign();
  const watch = new TransformStream<Uint8Array, Uint8Array>({
    transform(part, stream) {
      onSign();
      stream.enqueue(part);
    },
  });
  return new Response(response.body?.pipeThrough(watch));
}

function withTypedErrors(send: Sender, timeout: number | undefined): Fetch {
  return async (original) => {
    const { request, restart, stop } = withTimeout(original, timeout);
    let response: Response;
    let body: ArrayBuffer;
    try {
      response = await send(request, restart);
      if (response.ok && response.headers.get("Content-Type") === NDJSON) {
        return response;
      }
      // Read here, so that an answer that breaks off is a network error too.
      body = await (timeout === undefined ? response : watched(response, restart)).arrayBuffer();
    } catch (cause) {
      request.signal.throwIfAborted();
      throw networkError(request.url, cause);
    } finally {
      stop();
    }
    // A wrong base URL often gets a site's front page, with status 200.
    const isPage = response.headers.get("Content-Type")?.startsWith("text/html");
    if (response.status >= 400 || isPage) {
      throw responseError(response, new TextDecoder().decode(body));
    }
    return new Response(body.byteLength > 0 ? body : null, response);
  };
}

/** A URL drops the segments `.` and `..`, even when encoded, which would reach another route. */
function serializePath(path: string, parameters: Record<string, unknown>): string {
  for (const [key, value] of Object.entries(parameters)) {
    if (typeof value !== "string" || ["", ".", ".."].includes(value) || /\p{Cs}/u.test(value)) {
      const message = `${JSON.stringify(value)} is not a valid ${key}. Choose another.`;
      throw new SelvageError("invalid_field", message);
    }
  }
  return defaultPathSerializer(path, parameters);
}
