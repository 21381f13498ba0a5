import { startApart } from '../support/apart.js';
import { eachOf, ratioOf, takeTurns } from '../support/contest.js';
import { median, shown, timesOf } from '../support/figures.js';
import { withClient, withDatabase, withPostgres } from '../support/postgres.js';
import { profileFlags } from '../support/profile.js';
import { LATENCY_MS, startProxy } from '../support/proxy.js';
import { assertPerformed, runFor } from '../support/workflow.js';

const AT_ONCE = 50;
const WARM_UP_MS = 4000;
const TIMED_MS = 5000;
const PINGS = 500;

const [ONE, THREE, DBOS] = ['skillrail', 'skillrail in three processes', 'dbos'];
const CONTESTANTS = {
  [ONE]: { file: 'skillrail-postgres', processes: 1 },
  [THREE]: { file: 'skillrail-postgres', processes: 3 },
  [DBOS]: { file: 'dbos', processes: 1 },
};

/** A run's end may be heard before the answer to its start, since another process may have run it. */
function runEndings() {
  const endings = new Map();
  const endingOf = (id) => {
    if (!endings.has(id)) {
      const ending = {};
      ending.status = new Promise((resolve) => (ending.resolve = resolve));
      endings.set(id, ending);
    }
    return endings.get(id);
  };
  return {
    hear: ({ id, status }) => endingOf(id).resolve(status),
    statusOf: (id) => endingOf(id).status,
  };
}

/** Hands the runs to the contestant's processes in turn, as a load balancer would. */
async function trial(name, url, proxy) {
  const { file, processes } = CONTESTANTS[name];
  const { hear, statusOf } = runEndings();
  const module = new URL(`../contestants/${file}.js`, import.meta.url);
  const members = Array.from({ length: processes }, () =>
    startApart(module, { flags: profileFlags, listen: hear }),
  );
  await Promise.all(members.map(({ call }) => call('open', proxy.through(url))));

  let runs = 0;
  async function run() {
    const number = runs++;
    const status = await statusOf(await members[number % processes].call('start', number));
    if (status !== 'completed') throw new Error(`A run of ${name} is ${status}.`);
  }
  await runFor(WARM_UP_MS, AT_ONCE, run);
  await proxy.takeTrips();
  const timed = await runFor(TIMED_MS, AT_ONCE, run);
  const trips = (await proxy.takeTrips()).length / timed.runs;

  await members[0].call('assertRecorded', runs);
  const steps = await Promise.all(members.map(({ call }) => call('close')));
  await Promise.all(members.map(({ stop }) => stop()));
  if (steps.includes(0)) throw new Error(`A process of ${name} did no work.`);
  const allSteps = steps.reduce((sum, count) => sum + count);
  assertPerformed(name, allSteps, runs);
  return { rate: timed.rate, trips };
}

async function latencyAdded(server, proxy) {
  const ping = (url) =>
    withClient(url, async (db) => median(await timesOf(PINGS, () => db.query('select 1'))));
  const added = (await ping(proxy.through(server))) - (await ping(server));
  return {
    what: 'Latency that the proxy adds to a round trip',
    figure: `${shown(added)} ms`,
    target: `about ${LATENCY_MS} ms`,
    met: Math.abs(added - LATENCY_MS) <= LATENCY_MS / 4,
  };
}

export default function () {
  return withPostgres(async (server) => {
    const proxy = await startProxy(server);
    const latency = await latencyAdded(server, proxy);
    const rounds = await takeTurns(Object.keys(CONTESTANTS), (name) =>
      withDatabase(server, (url) => trial(name, url, proxy)),
    );
    await proxy.stop();
    const what = `Runs a second, ${AT_ONCE} at once`;
    const goal = { target: 'at least 1 ×', isMet: (ratio) => ratio >= 1 };
    return [
      latency,
      ...eachOf(rounds, 'trips', 'Round trips a run', ''),
      ...eachOf(rounds, 'rate', what, ''),
      ratioOf(rounds, 'rate', [ONE, DBOS], { what: `${what}, against DBOS`, ...goal }),
      ratioOf(rounds, 'rate', [THREE, ONE], { what: `${what}, three processes to one`, ...goal }),
    ];
  });
}
