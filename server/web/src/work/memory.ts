// What outlasts a reload. A browser may refuse storage; the page then works on without it.

type Area = "localStorage" | "sessionStorage";

/** Daemons under different prefixes of one origin keep their own entries. */
function entry(name: string): string {
  return `selvage:${new URL(".", location.href).pathname}:${name}`;
}

export function recall<T>(area: Area, name: string): T | undefined {
  try {
    return JSON.parse(window[area].getItem(entry(name)) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(area: Area, name: string, value: unknown): void {
  try {
    window[area].setItem(entry(name), JSON.stringify(value));
  } catch (error) {
    console.warn(`The ${name} will not outlast a reload.`, error);
  }
}

/** Calls `listener` when another tab changes an entry of localStorage. */
export function watch(name: string, listener: () => void): void {
  addEventListener("storage", ({ key }) => {
    if (key === entry(name)) {
      listener();
    }
  });
}

const filesOfThisPage = new Map<string, Blob>();

function answerOf<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Files are too large for localStorage. */
async function withFiles<T>(use: (files: IDBObjectStore) => IDBRequest<T>): Promise<T | undefined> {
  try {
    const opening = indexedDB.open(entry("files"));
    opening.onupgradeneeded = () => opening.result.createObjectStore("files");
    const database = await answerOf(opening);
    const request = use(database.transaction("files", "readwrite").objectStore("files"));
    database.close();
    return await answerOf(request);
  } catch (error) {
    console.warn("Pattern files will not outlast a reload.", error);
    return undefined;
  }
}

export async function rememberFile(key: string, file: Blob): Promise<void> {
  // A copy, since a File cannot be read once it has changed on the disk.
  const copy = new Blob([await file.arrayBuffer()]);
  filesOfThisPage.set(key, copy);
  await withFiles((files) => files.put(copy, key));
}

export async function recallFile(key: string): Promise<Blob | undefined> {
  return filesOfThisPage.get(key) ?? withFiles<Blob>((files) => files.get(key));
}

export async function forgetFile(key: string): Promise<void> {
  await withFiles((files) => files.delete(key));
}
