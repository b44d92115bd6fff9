// Drives one server with tables of four sockets, and prints one line of JSON. Its settings come as JSON on stdin.
const { readFileSync } = require("node:fs");
const { setTimeout: sleep } = require("node:timers/promises");
const { cpuMs, percentiles, rssKb } = require("./meters.js");
const { People } = require("./people.js");

const settings = JSON.parse(readFileSync(0, "utf8"));
const { Table } = require(`./${settings.server}-table.js`);
const { tables, warmup, seconds, pids } = settings;

/** Each table makes its next move as soon as all four sockets hold the last one. */
function flatOut(onMove) {
  for (let number = 0; number < tables; number++) {
    (async (table) => {
      for (;;) {
        await table.deal();
        while (!table.over) {
          const sent = performance.now();
          await table.move();
          onMove(performance.now() - sent, table.over);
        }
      }
    })(new Table(settings, number));
  }
}

const cpu = () => Object.fromEntries(Object.entries(pids).map(([name, ids]) => [name, cpuMs(ids)]));

async function race() {
  let latencies = [];
  flatOut((ms) => latencies.push(ms));
  await sleep(warmup * 1000);
  latencies = [];
  const [before, start] = [cpu(), performance.now()];
  await sleep(seconds * 1000);
  const moves = latencies.length;
  return {
    moves_per_s: (1000 * moves) / (performance.now() - start),
    cpu_ms: Object.fromEntries(Object.entries(cpu()).map(([name, ms]) => [name, (ms - before[name]) / moves])),
    latency: percentiles(latencies),
  };
}

async function live() {
  const tally = { moves: [], deadlines: [], bytes: 0, views: 0 };
  for (let number = 0; number < tables; number++) await new People(settings, number, tally).sitDown();
  await sleep(warmup * 1000);
  Object.assign(tally, { moves: [], deadlines: [], bytes: 0, views: 0 });
  const before = cpuMs(pids.server);
  await sleep(seconds * 1000);
  return { ...tally, cores: (cpuMs(pids.server) - before) / (seconds * 1000) };
}

/** Needs a fresh server: memory freed by earlier games would hide the growth. */
async function idle() {
  const deal = async (first, count) => {
    let next = first;
    const dealer = async () => {
      while (next < first + count) await new Table(settings, next++).deal();
    };
    await Promise.all([dealer(), dealer()]);
  };
  await deal(tables, settings.warmup_tables);
  await sleep(warmup * 1000);
  const before = rssKb(pids.server);
  await deal(0, tables);
  await sleep(seconds * 1000);
  return { kb_per_socket: (rssKb(pids.server) - before) / (4 * tables) };
}

async function soak() {
  const tenths = [];
  let games = 0;
  flatOut((_, over) => (games += over));
  while (tenths.length < 10) {
    await sleep(seconds * 100);
    tenths.push(rssKb(pids.server) / 1024);
  }
  return { games, rss_mb: tenths };
}

({ race, live, idle, soak })[process.argv[2]]().then((result) => {
  process.stdout.write(`${JSON.stringify(result)}\n`, () => process.exit());
});
