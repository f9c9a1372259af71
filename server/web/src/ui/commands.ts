// Connects the header's buttons, the file pickers and dropped files to the work that they start.

import { act, adoptKey, insist } from "../work/actions.ts";
import { useBodyFile } from "../work/body.ts";
import { beginGarment, reopen, resume } from "../work/garments.ts";
import { importFiles } from "../work/importing.ts";
import { type Notes, notes, recentSessions } from "../work/recent.ts";
import { beginSample } from "../work/sample.ts";
import { isSavedGarment, restore, save } from "../work/saving.ts";
import { hasKey } from "../work/server.ts";
import { travel } from "../work/session.ts";
import { askForOtherKey } from "./dialogs.ts";
import { button, byId, element, fill } from "./dom.ts";
import { notify } from "./notices.ts";

const WHEN = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** A browser hands a dropped folder over as a file that cannot be read. */
async function isReadable(file: File): Promise<boolean> {
  try {
    await (file.size > 0 ? file.slice(0, 1) : file).arrayBuffer();
    return true;
  } catch {
    return false;
  }
}

async function openFiles(files: File[], folders: string[] = []): Promise<void> {
  const readable: File[] = [];
  for (const file of files) {
    if (folders.includes(file.name) || !(await isReadable(file))) {
      notify("error", `${file.name} is a folder, or cannot be read. Drop the files in it instead.`);
    } else if (file.size === 0) {
      notify("error", `${file.name} is empty.`);
    } else {
      readable.push(file);
    }
  }
  const isGarment = readable.length === 1 && (await isSavedGarment(readable[0]));
  await (isGarment ? restore(readable[0]) : importFiles(readable));
}

function listenForDrops(): void {
  const showTarget = (shown: boolean): boolean => document.body.classList.toggle("dropping", shown);
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) {
      event.preventDefault();
      showTarget(true);
    }
  });
  addEventListener("dragleave", (event) => showTarget(event.relatedTarget !== null));
  addEventListener("drop", (event) => {
    showTarget(false);
    if (event.dataTransfer?.files.length) {
      event.preventDefault();
      const files = [...event.dataTransfer.files];
      const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry());
      const folders = entries.flatMap((entry) => (entry?.isDirectory ? [entry.name] : []));
      act(() => openFiles(files, folders));
    }
  });
}

function listenToPicker(id: string, work: (files: File[]) => Promise<void>): void {
  const input = byId<HTMLInputElement>(id);
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    // So that choosing the same file again is a change.
    input.value = "";
    if (files.length > 0) {
      act(() => work(files));
    }
  });
}

/** Opens the newest garment that the server has under the present key, or else the sample. */
export function openLatest(): Promise<void> {
  return insist(async () => {
    if (!(await resume())) {
      await beginSample();
    }
  });
}

async function changeKey(): Promise<void> {
  adoptKey(await askForOtherKey());
  await openLatest();
}

function recentButton(target: Notes): HTMLElement {
  const node = button("", () => act(() => reopen(target)), { className: "row" });
  const when = element("span", "figure", WHEN.format(target.usedAt || Date.now()));
  node.append(element("span", "title", target.title || "Untitled"), when);
  node.dataset.key = target.id;
  return node;
}

function showMenu(): void {
  const others = recentSessions().filter(({ id }) => id !== notes().id);
  const heading = others.length > 0 && element("h2", "", "Recent");
  fill(byId("recent"), heading, ...others.map(recentButton));
  byId("other-key").hidden = !hasKey();
}

export function connectCommands(): void {
  const commands: Record<string, () => void> = {
    add: () => byId("piece-files").click(),
    restore: () => byId("saved-file").click(),
    save: () => act(save),
    "new-empty": () => act(beginGarment),
    "new-sample": () => act(beginSample),
    "other-key": () => act(changeKey),
    undo: () => act(() => travel("undo")),
    redo: () => act(() => travel("redo")),
  };
  for (const [id, command] of Object.entries(commands)) {
    byId(id).addEventListener("click", command);
  }
  byId("menu").addEventListener("beforetoggle", showMenu);
  byId("menu").addEventListener("click", () => byId("menu").hidePopover());
  listenForDrops();
  listenToPicker("piece-files", openFiles);
  listenToPicker("saved-file", ([file]) => restore(file));
  listenToPicker("body-file", ([file]) => useBodyFile(file));
}
