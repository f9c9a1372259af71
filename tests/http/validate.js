// usage: node validate.js DIR
// Holds the exchanges that run.sh recorded in DIR, and the examples in api/openapi.json, against
// that document. Fails too when one of its operations never succeeded.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { operations, resolve, schemaFaults } from "./support/contract.js";

const JSON_TYPE = "application/json";
const PROBLEM_TYPE = "application/problem+json";

function readExchange(stem) {
  const read = (ending) => readFileSync(`${stem}.${ending}`, "utf8");
  const [method, target, status] = read("line").trim().split(" ");
  const [path, query] = target.split("?");
  const headers = [...read("headers").matchAll(/^([\w-]+): *(.*)\r$/gm)];
  return {
    title: `${method} ${target} ${status}`,
    method,
    path,
    query: new URLSearchParams(query),
    status: Number(status),
    headers: new Map(headers.map(([, name, value]) => [name.toLowerCase(), value])),
    request: existsSync(`${stem}.request`) ? read("request") : "",
    answer: read("answer"),
  };
}

function findOperation({ method, path }) {
  const find = (wanted) =>
    operations.find((each) => each.method === wanted && each.pattern.test(path));
  return find(method) ?? (method === "HEAD" ? find("GET") : undefined);
}

function headerFaults(exchange, response) {
  return Object.entries(response.headers ?? {}).flatMap(([name, header]) =>
    schemaFaults(name, resolve(header).schema, exchange.headers.get(name.toLowerCase())),
  );
}

function bodyFaults(exchange, response) {
  if (exchange.method === "HEAD") {
    return [];
  }
  if (!response.content) {
    return exchange.answer === "" ? [] : ["the answer has a body"];
  }
  const type = exchange.headers.get("content-type")?.split(";")[0];
  if (!response.content[type]) {
    return [`the content type ${type} is not documented`];
  }
  if (type === "application/x-ndjson") {
    const lines = exchange.answer.trimEnd().split("\n");
    const { schema } = response.content[type];
    return lines.flatMap((line) => schemaFaults("line", schema, JSON.parse(line)));
  }
  return type.endsWith("json")
    ? schemaFaults("answer", response.content[type].schema, JSON.parse(exchange.answer))
    : [];
}

function requestFaults(exchange, operation) {
  const media = operation.requestBody?.content[JSON_TYPE];
  if (!media || !exchange.request.startsWith("{")) {
    return [];
  }
  // A null member is an absent one, which the schemas do not repeat for each member.
  const body = JSON.parse(exchange.request, (_, value) => value ?? undefined);
  // A glTF file is JSON too, but the contract takes it as a file, and gives it no schema.
  const isGltf = "application/octet-stream" in operation.requestBody.content && "asset" in body;
  return isGltf ? [] : schemaFaults("accepted request", media.schema, body);
}

function queryValue(text, schema) {
  const { type } = resolve(schema);
  if (type === "boolean" && ["true", "false"].includes(text)) {
    return text === "true";
  }
  return type !== "string" && Number.isFinite(Number(text)) ? Number(text) : text;
}

function queryFaults(exchange, operation) {
  return operation.parameters
    .filter((parameter) => parameter.in === "query" && exchange.query.has(parameter.name))
    .flatMap(({ name, schema }) =>
      schemaFaults(`accepted ${name}`, schema, queryValue(exchange.query.get(name), schema)),
    );
}

function strayFaults(exchange) {
  if (exchange.method === "OPTIONS" && exchange.status === 204) {
    return [];
  }
  if (![404, 405].includes(exchange.status)) {
    return ["the operation is not documented"];
  }
  const schema = { $ref: "#/components/schemas/Problem" };
  return bodyFaults(exchange, { content: { [PROBLEM_TYPE]: { schema } } });
}

function exchangeFaults(exchange) {
  const operation = findOperation(exchange);
  if (!operation) {
    return strayFaults(exchange);
  }
  const range = `${Math.floor(exchange.status / 100)}XX`;
  const response = resolve(operation.responses[exchange.status] ?? operation.responses[range]);
  if (!response) {
    return ["the status is not documented"];
  }
  const faults = [...headerFaults(exchange, response), ...bodyFaults(exchange, response)];
  if (exchange.status < 300) {
    faults.push(...requestFaults(exchange, operation), ...queryFaults(exchange, operation));
  }
  return faults;
}

function exampleFaults(operation) {
  const bodies = [operation.requestBody, ...Object.values(operation.responses)].map(resolve);
  const media = bodies.flatMap((body) => Object.values(body?.content ?? {}));
  return [...operation.parameters, ...media].flatMap(({ schema, example, examples = {} }) =>
    [example, ...Object.values(examples).map((each) => resolve(each).value)]
      .filter((value) => value !== undefined)
      .flatMap((value) => schemaFaults("example", schema, value)),
  );
}

function coverageFaults(operation, exchanges) {
  const succeeded = exchanges.some(
    (each) => each.status < 300 && findOperation(each) === operation,
  );
  return succeeded ? [] : ["no test exercised it"];
}

const folder = process.argv[2];
const exchanges = readdirSync(folder)
  .filter((name) => name.endsWith(".line"))
  .map((name) => readExchange(join(folder, name.slice(0, -".line".length))));

const results = [
  ...exchanges.map((each) => [each.title, exchangeFaults(each)]),
  ...operations.map((each) => [
    each.operationId,
    [...exampleFaults(each), ...coverageFaults(each, exchanges)],
  ]),
];
const failures = results.filter(([, faults]) => faults.length > 0);
for (const [title, faults] of failures) {
  console.log(`FAILED ${title}\n    ${faults.join("\n    ")}`);
}
console.log(
  `OpenAPI: ${exchanges.length} exchanges and ${operations.length} operations checked, ` +
    `${failures.length} at fault`,
);
process.exitCode = failures.length > 0 ? 1 : 0;
