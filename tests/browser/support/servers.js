// Other origins on loopback, which last until test `t` ends.
import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { createInterface } from "node:readline";
import { atEnd } from "./cleanup.js";

// Gives the address of a server that answers with `handler(request, response)`.
export async function startServer(t, handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  atEnd(t, () => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

// A proxy whose first drape shows its progress but never ends, however fast the daemon is.
// `abandoned` resolves when the client hangs up on it.
export async function startStallingProxy(t, daemonUrl) {
  let isFirst = true;
  let hangUp;
  const abandoned = new Promise((resolve) => {
    hangUp = resolve;
  });
  const url = await startServer(t, (request, response) => {
    const { method, headers } = request;
    const onward = forward(daemonUrl + request.url, { method, headers }, (answer) => {
      response.writeHead(answer.statusCode, answer.headers);
      if (!isFirst || !request.url.endsWith("/drape")) {
        answer.pipe(response);
        return;
      }
      isFirst = false;
      response.on("close", hangUp);
      createInterface({ input: answer }).on("line", (line) => {
        if ("progress" in JSON.parse(line)) response.write(`${line}\n`);
      });
    });
    request.pipe(onward).on("error", () => response.destroy());
  });
  return { url, abandoned };
}

// Gives the address at which a proxy shows `url` under a path prefix, with nothing outside it.
export async function startPrefixProxy(t, url, prefix) {
  const origin = await startServer(t, (request, response) => {
    if (!request.url.startsWith(`${prefix}/`)) {
      response.writeHead(404).end();
      return;
    }
    const { method, headers } = request;
    const onward = forward(url + request.url.slice(prefix.length), { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    request.pipe(onward).on("error", () => response.destroy());
  });
  return origin + prefix;
}
