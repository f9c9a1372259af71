import { type LocalOptions, SessionCopy } from "./local/copy.js";
import { LocalSession } from "./local/session.js";
import { Meshes } from "./meshes.js";
import type { SessionInput } from "./schema.js";
import { SessionHandle } from "./session.js";
import { type Api, type CallOptions, createApi, dataOf, type Fetch } from "./transport.js";

export interface ClientOptions {
  /** A tenant's key. Keep it out of pages that others load. */
  key?: string | undefined;
  /** A session's token, in place of a key. */
  token?: string | undefined;
  /** Ends a call with the code `timeout` after so many milliseconds without a sign of the daemon. */
  timeout?: number | undefined;
  /** Replaces the global `fetch`. */
  fetch?: Fetch | undefined;
}

/** A connection to one daemon. */
export class Selvage {
  readonly api: Api;
  readonly meshes: Meshes;

  /** `url` is where the daemon's `/` is, with any path prefix. In a page it may be relative. */
  constructor(url: string | URL, options: ClientOptions = {}) {
    const send = options.fetch ?? ((request) => fetch(request));
    this.api = createApi(baseUrlOf(url), options.key || options.token, send, options.timeout);
    this.meshes = new Meshes(this.api);
  }

  /** Starts a session, or restores what `SessionHandle.get` gave as a new one. */
  async createSession(
    body: SessionInput = {},
    { signal }: CallOptions = {},
  ): Promise<SessionHandle & { readonly token: string }> {
    const { id, token } = await dataOf(this.api.POST("/v1/sessions", { body, signal }));
    return Object.assign(this.session(id), { token });
  }

  /** A handle on an existing session. Sends nothing. */
  session(id: string): SessionHandle {
    return new SessionHandle(this.api, id);
  }

  /** Starts to copy a session, to pick on it without the daemon. Close it when you are done. */
  local(id: string, options: LocalOptions = {}): LocalSession {
    return new LocalSession(this.session(id), new SessionCopy(this, id, options));
  }
}

function baseUrlOf(url: string | URL): string {
  const { protocol, origin, pathname } = new URL(url, globalThis.location?.href);
  if (protocol !== "http:" && protocol !== "https:") {
    throw new TypeError(`Selvage's URL must start with http:// or https://, but is "${url}".`);
  }
  return origin + pathname.replace(/\/+$/, "");
}
