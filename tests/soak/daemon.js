// A daemon on loopback with a store of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const KEPT_LOG_LINES = 120;
const PATIENCE_MS = 120_000;

export function newStoreFolder() {
  const folder = mkdtempSync(join(tmpdir(), "selvage-soak-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function startDaemon([program, ...command], flags, folder = newStoreFolder()) {
  const place = ["--listen", "127.0.0.1:0", "--store", `sqlite:${folder}/store.db`];
  const child = spawn(program, [...command, ...place, ...flags], {
    stdio: ["ignore", "inherit", "pipe"],
  });
  const kill = () => child.kill("SIGKILL");
  process.prependListener("exit", kill);
  child.on("close", () => process.off("exit", kill));
  const ended = once(child, "close").then(([status, signal]) => status ?? signal);

  const log = [];
  const url = await new Promise((resolve, reject) => {
    createInterface({ input: child.stderr }).on("line", (line) => {
      if (line.includes('"listening"')) resolve(JSON.parse(line).url);
      if (log.push(line) > KEPT_LOG_LINES) log.shift();
    });
    ended.then(() => reject(new Error(`the daemon did not start:\n${log.join("\n")}`)), reject);
  });

  return {
    url,
    log,

    // Anonymous pages only: the kernel can take back those of the program and the store.
    memoryMiB() {
      if (child.exitCode !== null || child.signalCode !== null) return Number.NaN;
      const status = readFileSync(`/proc/${child.pid}/status`, "utf8");
      return Number(/RssAnon:\s*(\d+)/.exec(status)?.[1]) / 1024;
    },

    signal: (name) => child.kill(name),

    kill() {
      kill();
      return ended;
    },

    // Gives the exit status, or the name of the signal that ended it.
    stop() {
      child.kill("SIGTERM");
      setTimeout(kill, PATIENCE_MS).unref();
      return ended;
    },
  };
}
