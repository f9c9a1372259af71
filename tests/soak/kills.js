// usage: node kills.js KILLS DAEMON
// Kills a daemon under load again and again, and checks after each restart that every change that
// it answered is still there.
import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "./client.js";
import { newStoreFolder, startDaemon } from "./daemon.js";
import { checkHit, Grid, newGrid } from "./grid.js";

const LONGEST_EXTRA_LOAD_MS = 60;
const strip = new Grid(4000, 1, 0);

// Each kind of load makes one change in `change`, and `verify` looks for all that were answered.
class Gatherer {
  session = undefined;
  answered = 0;

  async change(client) {
    this.session ??= (await client.json(201, "POST", "/v1/sessions", { mesh: strip.id })).id;
    const path = `/v1/sessions/${this.session}/lists/hem/gather?expand=none`;
    this.answered = (await client.json(200, "POST", path, { edge: this.answered })).list.count;
  }

  // The change that was in flight may have been stored too.
  async verify(client) {
    const path = `/v1/sessions/${this.session}`;
    const { lists, revision } = await client.json(200, "GET", path);
    assert.ok([0, 1].includes(lists.hem.count - this.answered), `${this.answered} were gathered`);
    assert.equal(revision, lists.hem.count + 1);
    const undone = await client.json(200, "POST", `${path}/undo`);
    assert.equal(undone.lists.hem?.count ?? 0, lists.hem.count - 1);
    await client.send(204, "DELETE", path);
  }
}

class SessionMaker {
  created = [];
  deleted = [];

  async change(client) {
    const { id } = await client.json(201, "POST", "/v1/sessions", { mesh: strip.id });
    if (this.created.push(`/v1/sessions/${id}`) < 2 || randomInt(2) === 0) return;
    const oldest = this.created.shift();
    await client.send(204, "DELETE", oldest);
    this.deleted.push(oldest);
  }

  async verify(client) {
    for (const path of this.deleted) await client.send(404, "GET", path);
    for (const path of this.created) await client.send(204, "DELETE", path);
  }
}

class Uploader {
  uploaded = [];
  inFlight = undefined;

  async change(client) {
    this.inFlight = newGrid(randomInt(10, 100));
    await client.send(201, "POST", "/v1/meshes", this.inFlight.file);
    this.uploaded.push(this.inFlight);
    this.inFlight = undefined;
  }

  // An upload that was cut short is either whole or absent.
  async verify(client) {
    const cutShort = this.inFlight && (await client.send([200, 404], "GET", this.inFlight.path));
    if (cutShort?.status === 200) this.uploaded.push(this.inFlight);
    for (const grid of this.uploaded) {
      const aim = grid.aim();
      checkHit((await client.json(200, "POST", `${grid.path}/raycast`, { ray: aim.ray })).hit, aim);
      await client.send(204, "DELETE", grid.path);
    }
  }
}

// Gives the number of changes that were answered.
async function loadAndKill(daemon, client, loads) {
  let isKilled = false;
  let answered = loads.length;
  await Promise.all(loads.map((load) => load.change(client)));
  const keepChanging = async (load) => {
    try {
      for (; !isKilled; answered++) await load.change(client);
    } catch (error) {
      if (!isKilled || error.status !== undefined) throw error;
    }
  };
  const killSoon = async () => {
    await sleep(randomInt(LONGEST_EXTRA_LOAD_MS));
    isKilled = true;
    await daemon.kill();
  };
  await Promise.all([killSoon(), ...loads.map(keepChanging)]);
  return answered;
}

const [kills, ...command] = process.argv.slice(2);
const folder = newStoreFolder();
let loads = [];
let answered = 0;
for (let round = 0; round <= Number(kills); round++) {
  const daemon = await startDaemon(command, [], folder);
  const client = new Client(daemon.url);
  await client.send(round === 0 ? 201 : 200, "POST", "/v1/meshes", strip.file);
  await Promise.all(loads.map((load) => load.verify(client)));
  loads = [new Gatherer(), new Gatherer(), new SessionMaker(), new Uploader()];
  if (round < Number(kills)) answered += await loadAndKill(daemon, client, loads);
  else assert.equal(await daemon.stop(), 0);
  client.close();
}
console.log(`${kills} kills lost none of ${answered} answered changes`);
