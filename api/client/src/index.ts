export { type CameraLike, type ElementLike, type PointerLike, pointerRay } from "./camera.js";
export { type ClientOptions, Selvage } from "./client.js";
export { Drag, DragError, type DragOptions, type DragPreview } from "./drag.js";
export type { DrapeOptions } from "./drape.js";
export { type ErrorCode, SelvageError } from "./errors.js";
export { Hover, type HoverOptions } from "./hover.js";
export type { LocalOptions } from "./local/copy.js";
export type { WasmSource } from "./local/module.js";
export type { ListHoverOptions, LocalSession } from "./local/session.js";
export type { ExportFormat, ExportOptions, Meshes } from "./meshes.js";
export type * from "./schema.js";
export {
  type ChangeOptions,
  type ImportOptions,
  newGesture,
  type SessionHandle,
} from "./session.js";
export type { Api, CallOptions } from "./transport.js";
export type { UploadOptions, UploadProgress, UploadSource } from "./upload.js";
