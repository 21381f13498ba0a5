import { setTimeout as sleep } from 'node:timers/promises';
import { apart } from '../support/apart.js';
import { serveApp } from '../support/app.js';
import { shown } from '../support/figures.js';
import { withDatabase, withPostgres } from '../support/postgres.js';
import { makeProject } from '../support/project.js';
import { startProxy } from '../support/proxy.js';
import { Sqlite } from '../support/scratch.js';
import { assertPerformed, keepBusy, tally } from '../support/workflow.js';

const WARM_UPS = 20;
const IDLE_MS = 3000;
const LOADS = [
  { name: 'one at a time', atOnce: 1, runs: 100 },
  { name: '50 at once', atOnce: 50, runs: 300 },
];
const LISTS = !!process.env.BENCH_STATEMENTS;
const LISTED_CHARACTERS = 200;

/** Notes each statement that the driver executes in this process. Gives the way to take the notes. */
function watchSqlite() {
  const executed = [];
  const watch = (prototype, method, statementsOf) => {
    const original = prototype[method];
    prototype[method] = function (...args) {
      executed.push(...statementsOf(this, args));
      return original.apply(this, args);
    };
  };
  const statement = Object.getPrototypeOf(new Sqlite(':memory:').prepare('select 1'));
  for (const method of ['run', 'get', 'all', 'iterate'])
    watch(statement, method, ({ source }) => [source]);
  watch(Sqlite.prototype, 'exec', (_, [script]) => script.split(';').filter((it) => it.trim()));
  return () => executed.splice(0);
}

/** `take` gives what was sent to the database since it was last called. */
async function count(file, take) {
  const { app, run, assertIndexed } = await serveApp(file);
  let finished = 0;
  async function during(work) {
    await take();
    const start = performance.now();
    await work();
    return { sent: await take(), seconds: (performance.now() - start) / 1000 };
  }
  async function finish(atOnce, runs) {
    finished += await keepBusy(
      atOnce,
      (begun) => begun < runs,
      () => run('plain'),
    );
    await assertIndexed(finished);
  }

  await finish(WARM_UPS, WARM_UPS);
  const loads = [];
  for (const load of LOADS)
    loads.push({ ...load, ...(await during(() => finish(load.atOnce, load.runs))) });
  const idle = await during(() => sleep(IDLE_MS));
  await app.close();
  assertPerformed('skillrail', tally.steps, finished);
  if (loads.some(({ sent }) => sent.length === 0))
    throw new Error('The runs reached their database by a way that is not counted.');
  return { loads, idle };
}

export const onSqlite = () => count(makeProject(), watchSqlite());

export async function onPostgres(url) {
  const proxy = await startProxy(url, { reads: LISTS });
  const take = async () => (await proxy.takeTrips()).map((statements) => statements.join('; '));
  const counts = await count(makeProject({ config: { state: proxy.through(url) } }), take);
  await proxy.stop();
  return counts;
}

/** Statements that differ only in their values, or in how many they have, read the same. */
function shapeOf(statement) {
  return statement
    .replace(/'(?:[^']|'')*'|\$?\b\d+\b/g, '?')
    .replace(/\s+/g, ' ')
    .replace(/\?(?:, ?\?)+/g, '?')
    .replace(/\(\?\)(?:, ?\(\?\))+/g, '(?)')
    .replaceAll('"', '')
    .trim();
}

function list(title, sent, per) {
  const counts = new Map();
  for (const shape of sent.map(shapeOf)) counts.set(shape, (counts.get(shape) ?? 0) + 1);
  console.log(`  ${title}`);
  for (const [shape, times] of [...counts].sort(([, a], [, b]) => b - a)) {
    const text = shape.slice(0, LISTED_CHARACTERS) || '(connecting)';
    console.log(`  ${(times / per).toFixed(2).padStart(8)}  ${text}`);
  }
}

/** The target is held against the whole count, polling included. */
function report(what, most, { loads, idle }) {
  const idleRate = idle.sent.length / idle.seconds;
  const rows = loads.map(({ name, runs, sent, seconds }) => {
    const title = `${what} a run, ${name}`;
    if (LISTS) list(title, sent, runs);
    const polling = (idleRate * seconds) / runs;
    return {
      what: title,
      figure: `${shown(sent.length / runs)} (an idle bot makes ${shown(polling)} in that time)`,
      target: `at most ${most}`,
      met: sent.length / runs <= most,
    };
  });
  if (LISTS) list(`${what} a second, idle`, idle.sent, idle.seconds);
  return [...rows, { what: `${what} a second, idle`, figure: shown(idleRate) }];
}

export default async function () {
  const sqlite = report('SQLite statements', 45, await apart(import.meta.url, 'onSqlite'));
  const trips = await withPostgres((server) =>
    withDatabase(server, (url) => apart(import.meta.url, 'onPostgres', url)),
  );
  return [...sqlite, ...report('PostgreSQL round trips', 25, trips)];
}
