import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { dump } from 'js-yaml';
import { createApp } from '../../src/app/app.js';
import { formatDiagnostic, loadConfig } from '../../src/catalog/index.js';
import { jumpingClock } from './fakes.js';
import { newPostgresState } from './postgres-state.js';

const cleanups = [];

afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

/** Runs after the current test, in reverse order. */
export function onCleanup(cleanup) {
  cleanups.push(cleanup);
}

export const roles = {
  admin: ['UADMIN1', 'UADMIN2'],
  manager: ['UMANAGER'],
  member: ['UMEMBER'],
};

/**
 * A project in a temporary folder. `skills` and `policies` take YAML text or plain objects, and a
 * skill given as an object is for the role `member` unless it says otherwise. A project that several
 * tests share takes its own `atEnd`.
 */
export function makeProject({
  config = {},
  skills = {},
  policies,
  files = {},
  sql,
  atEnd = onCleanup,
} = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'skillrail-test-'));
  atEnd(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name) => join(folder, name);
  // The jest project `on-postgres` runs the same tests on the other store.
  const postgres = globalThis.STATE_IN_POSTGRES && newPostgresState();
  if (postgres) atEnd(postgres.drop);

  const project = {
    folder,
    path,
    configFile: path('skillrail.yml'),
    write(name, content) {
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), typeof content === 'string' ? content : dump(content));
    },
    writeSkill(name, skill) {
      const usual = { name, description: `The ${name} skill`, permissions: ['member'] };
      project.write(
        `skills/${name}/skill.yaml`,
        typeof skill === 'string' ? skill : { ...usual, ...skill },
      );
    },
    writePolicies: (list) =>
      project.write('policies/policies.yaml', typeof list === 'string' ? list : { policies: list }),
    writeConfig(changes = {}) {
      const url = 'sqlite:./shop.db';
      const databases = { shop: { url, default: true }, production: { url, writable: true } };
      project.write('skillrail.yml', {
        roles,
        ...(postgres && { state: postgres.url }),
        ...(sql && { databases }),
        ...config,
        ...changes,
      });
    },
    /** Runs a statement on the project's database, or on another SQLite file of its own. */
    query(statement, file = 'shop.db') {
      const db = new Sqlite(path(file));
      const prepared = db.prepare(statement);
      const result = prepared.reader ? prepared.all() : prepared.run();
      db.close();
      return result;
    },
    loadConfig: (env = {}) => loadConfig(project.configFile, env).config,

    /** The real app on this project's files and state. Opening it again is a restart. */
    async open(ports = {}) {
      const app = await createApp(project.loadConfig(ports.env), {
        clock: jumpingClock(),
        ...ports,
      });
      let closing;
      const close = () => (closing ??= app.close());
      atEnd(close);
      const errors = app.catalog.diagnostics.filter(({ severity }) => severity === 'error');
      if (errors.length > 0) throw new Error(errors.map(formatDiagnostic).join('\n'));
      return { ...app, ...driver(app, !!ports.clock), app, close };
    },
  };

  project.writeConfig();
  for (const [name, skill] of Object.entries(skills)) project.writeSkill(name, skill);
  if (policies) project.writePolicies(policies);
  for (const [name, content] of Object.entries(files)) project.write(name, content);
  if (sql) new Sqlite(path('shop.db')).exec(sql).close();
  return project;
}

export const cli = (id) => ({ id, via: 'cli' });

/** Waits for trouble or a policy pass at once, unless the test keeps the time with a clock of its own. */
function driver(app, keepsTime) {
  const settleOnce = async ({ id }) => {
    await app.worker.settle(id);
    return { ...(await app.runs.view(id)), outputs: await app.runs.outputs(id) };
  };
  const waitOut = async (started) => {
    const { clock } = app.ports;
    for (;;) {
      const run = await settleOnce(started);
      if (run.delays.length === 0) return run;
      clock.jump(Math.max(0, run.delays[0].until - clock.now()) + 1);
    }
  };
  const settle = keepsTime ? settleOnce : waitOut;
  const start = (skill, { as = 'UMEMBER', inputs = {}, ...rest } = {}) =>
    app.runs.start({ skill, inputs, actor: cli(as), dedupeKey: crypto.randomUUID(), ...rest });
  return {
    start,
    settle,
    /** Carries on past every wait for trouble or a policy. The app needs a `jumpingClock`. */
    waitOut,
    /** Starts a run, and takes it to its end or its next wait. */
    run: async (skill, options) => settle(await start(skill, options)),
    /** Answers the run's newest request, and carries on. */
    answer: async (run, as, choice = 'approve', reason) =>
      settle(await app.runs.decide(run.requests.at(-1).id, cli(as), { choice, reason })),
  };
}
