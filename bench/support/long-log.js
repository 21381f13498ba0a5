import { configOf, serveApp } from './app.js';
import { fiveSteps, makeProject, manySkills } from './project.js';
import { Sqlite } from './scratch.js';
import { keepBusy } from './workflow.js';

const SKILLS = 200;
const REAL_RUNS = 1000;
const SPAN_MS = 29 * 86_400_000;

const model = {
  id: 'stand-in',
  price: async ({ inputTokens, outputTokens }) => inputTokens + outputTokens,
  complete: async () => ({
    text: 'All is well.',
    ending: 'finished',
    usage: { inputTokens: 3000, outputTokens: 400 },
  }),
};

/** Real runs of 200 skills, each with a model call. One in ten is approved. Gives the config file. */
export async function projectWithRuns(count = REAL_RUNS) {
  const summary = { id: 'sum_up', action: 'ai_generate', prompt: 'Sum up.', outputs: ['words'] };
  const file = makeProject({ skills: manySkills(SKILLS, [...fiveSteps().slice(1), summary]) });
  const { app, run, approve } = await serveApp(file, { models: new Map([['default', model]]) });
  await keepBusy(
    50,
    (begun) => begun < count,
    async (n) =>
      n % 10 === 0
        ? approve(await run('approved', 'waiting_approval'))
        : run(`skill-${n % SKILLS}`),
  );
  await app.close();
  return file;
}

/**
 * Copies the runs back over 29 days, until the log has so many events. The copies' chains do not
 * verify, and they are not indexed, which is how an upgrade finds a log.
 */
export function lengthenLog(file, events) {
  const db = new Sqlite(configOf(file).state);
  db.pragma('cache_size = -500000');
  db.exec('create temp table originals as select id from runs');
  const ofOriginals = (key) => `where ${key} in (select id from originals)`;
  const each = db
    .prepare(`select count(*) from events ${ofOriginals('stream')}`)
    .pluck()
    .get();
  const copies = Math.ceil(events / each) - 1;

  function copier(table, key, changes) {
    const columns = db.pragma(`table_info(${table})`).map(({ name }) => name);
    const values = columns.map((name) =>
      name === key ? `${key} || :suffix` : (changes[name] ?? name),
    );
    return db.prepare(
      `insert into ${table} (${columns.join()}) select ${values.join()} from ${table} ${ofOriginals(key)}`,
    );
  }
  const copiers = [
    copier('events', 'stream', { at: 'at - :ago' }),
    copier('runs', 'id', {
      number: 'null',
      dedupe_key: 'dedupe_key || :suffix',
      requested_at: 'requested_at - :ago',
      ended_at: 'ended_at - :ago',
      stale: '0',
    }),
  ];
  db.transaction(() => {
    for (let copy = 1; copy <= copies; copy++)
      for (const statement of copiers)
        statement.run({ suffix: `c${copy}`, ago: Math.floor((copy * SPAN_MS) / copies) });
    // The indexes learn of a run from its seal.
    db.exec(`insert into events (stream, seq, at, type, version, data, hash)
      select 'system', (select max(seq) from events where stream = 'system') + number, ended_at,
        'run.sealed', 1, json_object('run', id), ''
      from runs where id not in (select id from originals)`);
  })();
  db.close();
}
