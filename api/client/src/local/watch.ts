import type { Middleware } from "openapi-fetch";
import { SelvageError } from "../errors.js";
import type { Session, SessionList } from "../schema.js";

export const SESSION = "/v1/sessions/{id}";
export const LIST = `${SESSION}/lists/{name}`;

const CHANGE_NOTHING = ["pick", "sew", "drape"].map((route) => `${SESSION}/${route}`);
const ANSWER_A_SESSION = ["", "/undo", "/redo", "/edit", "/import"].map((end) => SESSION + end);
const CHANGE_ONE_LIST = [`PUT ${LIST}`, `POST ${LIST}/gather`, `POST ${LIST}/reverse`];

type Call = Parameters<NonNullable<Middleware["onRequest"]>>[0];

export interface SessionListener {
  onSession(session: Session): void;
  /** The list is all that the change to `revision` touched. */
  onList(name: string, list: SessionList, revision: number): void;
}

/** A middleware that follows a session through the answers that a client gets. */
export class SessionWatch {
  readonly #id: string;
  readonly #listener: SessionListener;
  readonly #sentAt = new WeakMap<Request, number>();
  #clock = 0;
  #heardAt = 0;
  #doubtedAt: number | undefined;
  #revision: number | undefined;

  constructor(id: string, listener: SessionListener) {
    this.#id = id;
    this.#listener = listener;
  }

  /** The daemon's revision as last heard. Undefined at first, and after a lost answer. */
  get revision(): number | undefined {
    return this.#doubtedAt === undefined ? this.#revision : undefined;
  }

  onRequest = ({ request, schemaPath, params }: Call): undefined => {
    const isOurs = schemaPath.startsWith(SESSION) && params.path?.id === this.#id;
    const isDryRun = String(params.query?.dry_run) === "true";
    if (isOurs && !isDryRun && !CHANGE_NOTHING.includes(schemaPath)) {
      this.#sentAt.set(request, ++this.#clock);
    }
  };

  onResponse = async (call: Call & { response: Response }): Promise<undefined> => {
    const sentAt = this.#sentAt.get(call.request);
    if (sentAt !== undefined) {
      // The caller reports an answer that cannot be read.
      await this.#read(call, sentAt).catch(() => this.#doubt());
    }
  };

  onError = ({ request, error }: Call & { error: unknown }): undefined => {
    const isAbortedRead = request.method === "GET" && request.signal.aborted;
    if (this.#sentAt.has(request) && !isAbortedRead && !isPlainRefusal(error)) {
      this.#doubt();
    }
  };

  async #read(call: Call & { response: Response }, sentAt: number): Promise<void> {
    const { request, response, schemaPath, params } = call;
    if (ANSWER_A_SESSION.includes(schemaPath)) {
      const answer = await response.clone().json();
      const session: Session = answer.session ?? answer;
      this.#hear(session.revision, sentAt);
      this.#listener.onSession(session);
      return;
    }
    const changesOneList = CHANGE_ONE_LIST.includes(`${request.method} ${schemaPath}`);
    const answer = changesOneList ? await response.clone().json() : undefined;
    const revision = Number(response.headers.get("ETag")?.match(/\d+/)?.[0]);
    this.#hear(revision, sentAt);
    const list = schemaPath.endsWith("/gather") ? answer.list : answer;
    if (list) {
      this.#listener.onList(String(params.path?.name), list, revision);
    }
  }

  /** Answers to requests that overlap may come in any order. Else a lower revision is a restore. */
  #hear(revision: number, sentAt: number): void {
    if (!Number.isInteger(revision)) {
      throw new TypeError("The answer names no revision.");
    }
    this.#revision = sentAt > this.#heardAt ? revision : Math.max(revision, this.#revision ?? 0);
    this.#heardAt = ++this.#clock;
    if (sentAt > (this.#doubtedAt ?? 0)) {
      this.#doubtedAt = undefined;
    }
  }

  #doubt(): void {
    this.#doubtedAt = ++this.#clock;
  }
}

/** A refusal that changed nothing, and gives no hint of a change by someone else. */
function isPlainRefusal(error: unknown): boolean {
  return error instanceof SelvageError && [400, 409, 413, 415, 422].includes(error.status);
}
