import { Drag, type DragOptions } from "./drag.js";
import { type DrapeOptions, followDrape } from "./drape.js";
import { Hover, type HoverOptions } from "./hover.js";
import type {
  BodyChange,
  Change,
  CompactGatherResult,
  Cursor,
  DrapeRequest,
  DrapeResult,
  EdgeList,
  FindSeamsRequest,
  Folding,
  FoldRequest,
  FoundSeams,
  FullSession,
  GatherRequest,
  GatherResult,
  ImportResult,
  ListInput,
  operations,
  Panel,
  PanelChange,
  PickRequest,
  PlacingCheck,
  Seam,
  SeamInput,
  Session,
  SessionList,
  SewRequest,
  SewResult,
} from "./schema.js";
import { type Api, type CallOptions, dataOf, NDJSON } from "./transport.js";
import { type SendOptions, startSending, toBlob, type UploadSource } from "./upload.js";

export interface ChangeOptions extends CallOptions {
  /** Consecutive changes with the same gesture are one undo step. See `newGesture`. */
  gesture?: string | undefined;
  /** Refuses the change, as `revision_mismatch`, unless the session is at this revision. */
  ifRevision?: number | undefined;
}

interface StateOptions extends CallOptions {
  /** `lists` gives each list its `edges` and `points`, and `all` gives a `FullSession`. */
  expand?: "lists" | "all" | undefined;
}

interface Full {
  expand: "all";
}

interface Compact {
  /** Leaves the list's `edges` and `points` out of the answer, which then has a fixed size. */
  expand: "none";
}

interface PutListOptions extends ChangeOptions {
  /** Answers with the list, and leaves the session as it is. */
  dryRun?: boolean | undefined;
}

type ListOptions = PutListOptions & Partial<Compact>;

type ImportQuery = NonNullable<operations["importFile"]["parameters"]["query"]>;

export type ImportOptions = Omit<ImportQuery, "gesture" | "view"> & ChangeOptions & SendOptions;

type HistoryOptions = StateOptions & Pick<ChangeOptions, "ifRevision">;

const BODY = "/v1/sessions/{id}/body";
const PANEL = "/v1/sessions/{id}/panels/{name}";
const LIST = "/v1/sessions/{id}/lists/{name}";
const SEAM = "/v1/sessions/{id}/seams/{name}";

/** A gesture that no other client or page load uses. */
export function newGesture(): string {
  return `${Date.now().toString(36)}-${Math.random().toString(36).slice(2)}`;
}

/** The calls on one session. It keeps no state: the daemon has it all. */
export class SessionHandle {
  readonly id: string;
  /** Where its calls see the panels: on the table, or else at their transforms. */
  readonly view: "table" | undefined;
  readonly #api: Api;

  constructor(api: Api, id: string, view?: "table") {
    this.#api = api;
    this.id = id;
    this.view = view;
  }

  /** The same session, with each panel seen where it lies on the table. `drape` ignores that. */
  onTable(): SessionHandle {
    return new SessionHandle(this.#api, this.id, "table");
  }

  /** The session as plain data, which `Selvage.createSession` restores. */
  get(options: CallOptions & Full): Promise<FullSession>;
  get(options?: StateOptions): Promise<Session>;
  get({ expand, signal }: StateOptions = {}): Promise<Session> {
    const params = { path: { id: this.id }, query: { expand, view: this.view } };
    return dataOf(this.#api.GET("/v1/sessions/{id}", { params, signal }));
  }

  async delete(options: Omit<ChangeOptions, "gesture"> = {}): Promise<void> {
    const { params, signal } = this.#whole(options);
    const { path, header } = params;
    await this.#api.DELETE("/v1/sessions/{id}", { params: { path, header }, signal });
  }

  undo(options: HistoryOptions & Full): Promise<FullSession>;
  undo(options?: HistoryOptions): Promise<Session>;
  undo(options: HistoryOptions = {}): Promise<Session> {
    return dataOf(this.#api.POST("/v1/sessions/{id}/undo", this.#whole(options)));
  }

  redo(options: HistoryOptions & Full): Promise<FullSession>;
  redo(options?: HistoryOptions): Promise<Session>;
  redo(options: HistoryOptions = {}): Promise<Session> {
    return dataOf(this.#api.POST("/v1/sessions/{id}/redo", this.#whole(options)));
  }

  /** Makes the changes in order, as one. With `ifRevision`, it is safe to send again. */
  edit(changes: Change[], options: ChangeOptions & Full): Promise<FullSession>;
  edit(changes: Change[], options?: ChangeOptions & StateOptions): Promise<Session>;
  edit(changes: Change[], options: ChangeOptions & StateOptions = {}): Promise<Session> {
    const { params, signal } = this.#changeWhole(options);
    const query = { ...params.query, expand: options.expand };
    const request = { params: { ...params, query }, body: { changes }, signal };
    return dataOf(this.#api.POST("/v1/sessions/{id}/edit", request));
  }

  /** Adds the pieces of a sewing pattern or a mesh file as panels, in one change. */
  async import(file: UploadSource, options: ImportOptions = {}): Promise<ImportResult> {
    const { ifRevision, onProgress, signal, ...given } = options;
    const query = { ...given, view: this.view };
    const params = { path: { id: this.id }, query, header: ifMatch(ifRevision) };
    const sending = startSending(this.#api, toBlob(file), { onProgress, signal });
    return dataOf(this.#api.POST("/v1/sessions/{id}/import", { params, ...sending }));
  }

  /** Adds or moves a panel. */
  putPanel(name: string, body: PanelChange, options: ChangeOptions = {}): Promise<Panel> {
    return dataOf(this.#api.PUT(PANEL, { ...this.#change(name, options), body }));
  }

  async deletePanel(name: string, options: ChangeOptions = {}): Promise<void> {
    await this.#api.DELETE(PANEL, this.#change(name, options));
  }

  /** The cursor for a ray or a point. Changes nothing. */
  pick(body: PickRequest, { signal }: CallOptions = {}): Promise<Cursor> {
    const params = { path: { id: this.id }, query: { view: this.view } };
    return dataOf(this.#api.POST("/v1/sessions/{id}/pick", { params, body, signal }));
  }

  /** Follows a moving pointer with the cursor. */
  hover(options: HoverOptions): Hover {
    return new Hover((pick) => this.pick(pick), options);
  }

  /** Adds the picked edge to a list, which the first pick starts. */
  gather(
    list: string,
    body: GatherRequest,
    options: ChangeOptions & Compact,
  ): Promise<CompactGatherResult>;
  gather(list: string, body: GatherRequest, options?: ChangeOptions): Promise<GatherResult>;
  gather(
    list: string,
    body: GatherRequest,
    options: ListOptions = {},
  ): Promise<CompactGatherResult> {
    return dataOf(this.#api.POST(`${LIST}/gather`, { ...this.#changeList(list, options), body }));
  }

  /** Gathers along a moving pointer, as one undo step. */
  drag(
    list: string,
    options: DragOptions<CompactGatherResult> & Compact,
  ): Drag<CompactGatherResult>;
  drag(list: string, options?: DragOptions): Drag;
  drag(
    list: string,
    options: DragOptions & Partial<Compact> = {},
  ): Drag<CompactGatherResult> | Drag {
    const gesture = options.gesture ?? newGesture();
    const change = { gesture, signal: options.signal, expand: options.expand };
    return new Drag((body) => this.gather(list, body, change), gesture, options);
  }

  getList(name: string, options: CallOptions = {}): Promise<EdgeList> {
    return dataOf(this.#api.GET(LIST, this.#read(name, options)));
  }

  /** Sets a whole list: a side, a loop, a stretch between two places, or given edges. */
  putList(name: string, body: ListInput, options: PutListOptions & Compact): Promise<SessionList>;
  putList(name: string, body: ListInput, options?: PutListOptions): Promise<EdgeList>;
  putList(name: string, body: ListInput, options: ListOptions = {}): Promise<SessionList> {
    return dataOf(this.#api.PUT(LIST, { ...this.#changeList(name, options), body }));
  }

  reverseList(name: string, options: ChangeOptions = {}): Promise<EdgeList> {
    return dataOf(this.#api.POST(`${LIST}/reverse`, this.#change(name, options)));
  }

  async deleteList(name: string, options: ChangeOptions = {}): Promise<void> {
    await this.#api.DELETE(LIST, this.#change(name, options));
  }

  /** A seam with its stitches, lengths and warnings. */
  getSeam(name: string, options: CallOptions = {}): Promise<Seam> {
    return dataOf(this.#api.GET(SEAM, this.#read(name, options)));
  }

  putSeam(name: string, body: SeamInput, options: ChangeOptions = {}): Promise<Seam> {
    return dataOf(this.#api.PUT(SEAM, { ...this.#change(name, options), body }));
  }

  async deleteSeam(name: string, options: ChangeOptions = {}): Promise<void> {
    await this.#api.DELETE(SEAM, this.#change(name, options));
  }

  /** Finds the unsewn borders that run along each other. Only `apply` changes the session. */
  findSeams(body: FindSeamsRequest = {}, options: ChangeOptions = {}): Promise<FoundSeams> {
    const request = { ...this.#changeWhole(options), body };
    return dataOf(this.#api.POST("/v1/sessions/{id}/find_seams", request));
  }

  /** Folds panels that lie in one plane into two layers. Only `apply` changes the session. */
  fold(body: FoldRequest = {}, options: ChangeOptions = {}): Promise<Folding> {
    return dataOf(
      this.#api.POST("/v1/sessions/{id}/fold", { ...this.#changeWhole(options), body }),
    );
  }

  /** Names the seams whose panels are set where they cannot meet round the body. */
  checkPlacing({ signal }: CallOptions = {}): Promise<PlacingCheck> {
    const params = { path: { id: this.id } };
    return dataOf(this.#api.GET("/v1/sessions/{id}/placing", { params, signal }));
  }

  /** Makes the sewn mesh, which `Meshes.export` downloads. The session stays as it is. */
  sew(body: SewRequest = {}, { signal }: CallOptions = {}): Promise<SewResult> {
    const params = { path: { id: this.id }, query: { view: this.view } };
    return dataOf(this.#api.POST("/v1/sessions/{id}/sew", { params, body, signal }));
  }

  /** Sets or moves the figure to dress. */
  putBody(body: BodyChange, options: ChangeOptions = {}): Promise<Panel> {
    return dataOf(this.#api.PUT(BODY, { ...this.#changeWhole(options), body }));
  }

  async deleteBody(options: ChangeOptions = {}): Promise<void> {
    await this.#api.DELETE(BODY, this.#changeWhole(options));
  }

  /** Makes the garment as it is worn. The session stays as it is, and a signal stops the work. */
  async drape(body: DrapeRequest = {}, options: DrapeOptions = {}): Promise<DrapeResult> {
    const { response } = await this.#api.POST("/v1/sessions/{id}/drape", {
      params: { path: { id: this.id } },
      headers: { Accept: NDJSON },
      body,
      signal: options.signal,
      parseAs: "stream",
    });
    return followDrape(response, options);
  }

  #changeWhole({ gesture, ifRevision, signal }: ChangeOptions) {
    const query = { gesture, view: this.view };
    const params = { path: { id: this.id }, query, header: ifMatch(ifRevision) };
    return { params, signal };
  }

  #whole({ expand, ifRevision, signal }: HistoryOptions) {
    const query = { expand, view: this.view };
    const params = { path: { id: this.id }, query, header: ifMatch(ifRevision) };
    return { params, signal };
  }

  #read(name: string, { signal }: CallOptions) {
    return { params: { path: { id: this.id, name }, query: { view: this.view } }, signal };
  }

  #change(name: string, { gesture, ifRevision, signal }: ChangeOptions) {
    const query = { gesture, view: this.view };
    const params = { path: { id: this.id, name }, query, header: ifMatch(ifRevision) };
    return { params, signal };
  }

  #changeList(name: string, options: ListOptions) {
    const { params, signal } = this.#change(name, options);
    const query = { ...params.query, expand: options.expand, dry_run: options.dryRun };
    return { params: { ...params, query }, signal };
  }
}

function ifMatch(revision: number | undefined): { "If-Match"?: string } | undefined {
  return revision === undefined ? undefined : { "If-Match": `"${revision}"` };
}
