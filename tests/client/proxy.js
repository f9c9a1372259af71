// A proxy on loopback that decides when requests and answers pass.
import { buffer } from "node:stream/consumers";
import { startServer } from "../browser/support/servers.js";

// Each request waits for `beforeRequest()`, and its answer for `beforeAnswer()`. If that throws,
// the answer is lost.
export function startProxy(t, url, { beforeRequest, beforeAnswer }) {
  async function relay(request, response) {
    const sent = await buffer(request);
    await beforeRequest?.();
    const body = sent.length > 0 ? sent : undefined;
    const answer = await fetch(url + request.url, { method: request.method, body });
    const bytes = Buffer.from(await answer.arrayBuffer());
    await beforeAnswer?.();
    const headers = [...answer.headers].filter(([name]) => ["content-type", "etag"].includes(name));
    response.writeHead(answer.status, Object.fromEntries(headers)).end(bytes);
  }
  return startServer(t, (request, response) =>
    relay(request, response).catch(() => response.destroy()),
  );
}

// Between `hold()` and `release()`, no answer passes. `requests` counts all that have come.
export async function startHoldingProxy(t, url) {
  let gate;
  const proxy = {
    requests: 0,
    hold() {
      gate = new Promise((resolve) => (proxy.release = resolve));
    },
    loseNextAnswer() {
      proxy.losesNext = true;
    },
  };
  proxy.url = await startProxy(t, url, {
    beforeRequest: () => proxy.requests++,
    async beforeAnswer() {
      await gate;
      if (proxy.losesNext) {
        proxy.losesNext = false;
        throw new Error("lost");
      }
    },
  });
  return proxy;
}
