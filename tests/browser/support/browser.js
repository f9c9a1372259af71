// Headless Chromium: $CHROMIUM, or else the one on the PATH.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { atEnd } from "./cleanup.js";

const PATIENCE_MS = 120_000;
const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--enable-unsafe-swiftshader",
];

function findChromium() {
  const candidates = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => [join(folder, "chromium"), join(folder, "chromium-browser")]);
  const found = process.env.CHROMIUM || candidates.find((path) => existsSync(path));
  if (!found) throw new Error("Chromium is not on the PATH; install it, or set CHROMIUM to it");
  return found;
}

async function watchForProblems(context, origins) {
  const problems = [];
  context.on("console", (message) => {
    if (message.type() === "error") {
      problems.push(`console: ${message.text()} (${message.location().url})`);
    }
  });
  context.on("weberror", (event) => problems.push(`page error: ${event.error().stack}`));
  context.on("request", (request) => {
    const { protocol, origin } = new URL(request.url());
    if (protocol.startsWith("http") && !origins.includes(origin)) {
      problems.push(`request to another host: ${request.url()}`);
    }
  });
  // A violation that the page catches, as of eval, reaches no console by itself.
  await context.addInitScript(() => {
    addEventListener("securitypolicyviolation", (event) => {
      console.error(`CSP violation: ${event.violatedDirective} ${event.blockedURI}`);
    });
  });
  return problems;
}

// Opens `url` in a browser that lasts until test `t` ends. `problems` fills with console errors,
// page errors, CSP violations, and requests beyond `url`'s origin and `otherOrigins`.
// `script` runs before each page's own. Other options, such as `viewport`, go to Playwright's newContext.
export async function openPage(t, url, { otherOrigins = [], script, ...options } = {}) {
  const browser = await chromium.launch({ executablePath: findChromium(), args: FLAGS });
  atEnd(t, () => browser.close());
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const origins = [url, ...otherOrigins].map((each) => new URL(each).origin);
  const problems = await watchForProblems(context, origins);
  if (script) await context.addInitScript(script);
  const page = await context.newPage();
  await page.goto(url);
  return { page, context, problems };
}
