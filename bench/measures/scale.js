import { dirname, join } from 'node:path';
import { createApp } from '../../dist/app/app.js';
import { OPERATOR } from '../../dist/core/people.js';
import { apart } from '../support/apart.js';
import { configOf, serveApp } from '../support/app.js';
import { median, shown, timeOf } from '../support/figures.js';
import { projectWithRuns } from '../support/long-log.js';
import { profiled } from '../support/profile.js';
import { makeProject, manySkills } from '../support/project.js';
import { Sqlite } from '../support/scratch.js';

const ROUNDS = 3;
/** "About" ten times. */
const MOST = 12;

function projectWithRows(count) {
  const report = (query) => ({
    steps: [
      { id: 'read', action: 'database_query', query, outputs: ['rows'] },
      { id: 'save', action: 'csv_export', inputs: { rows: '{{ rows }}' }, outputs: ['file'] },
    ],
  });
  const skills = {
    report: report('select * from orders'),
    peek: report('select * from orders limit 100'),
  };
  const databases = { shop: { url: 'sqlite:./shop.db', default: true } };
  const file = makeProject({ skills, config: { databases } });
  new Sqlite(join(dirname(file), 'shop.db'))
    .exec(
      `create table orders as with recursive n(id) as (select 1 union all select id + 1 from n where id < ${count})
       select id, 'Desk ' || id as item, id * 1.5 as price, '2026-12-25' as day, 'paid' as status from n`,
    )
    .close();
  return file;
}

/** `prepare` loads what a running bot has loaded. It gives the work, which says how many things it did. */
const SUBJECTS = {
  'rows, queried and exported': {
    usual: 10_000,
    project: projectWithRows,
    async prepare(file) {
      const { app, run } = await serveApp(file);
      await run('peek');
      return async () => (await app.runs.outputs((await run('report')).id)).rows.length;
    },
  },
  'skills, loaded': {
    usual: 50,
    project: (count) => makeProject({ skills: manySkills(count - 2) }),
    async prepare(file) {
      await (await createApp(configOf(makeProject()))).close();
      return async () => (await createApp(configOf(file))).catalog.skills.length;
    },
  },
  'runs in the log, verified and exported': {
    usual: 300,
    project: projectWithRuns,
    async prepare(file) {
      const { audit } = await createApp(configOf(file));
      return async () => {
        const { findings } = await audit.verify({}, OPERATOR);
        if (findings.length > 0) throw new Error(JSON.stringify(findings[0]));
        let records = 0;
        for await (const _ of audit.export({}, OPERATOR)) records++;
        return records;
      };
    },
  },
};

export async function trial(subject, file, size) {
  const work = await SUBJECTS[subject].prepare(file);
  globalThis.gc();
  const before = process.memoryUsage.rss();
  const ms = await profiled(`scale-${subject.split(/\W/)[0]}-${size}`, () =>
    timeOf(async () => {
      const done = await work();
      if (done !== size) throw new Error(`It did ${done} of ${size} ${subject}.`);
    }),
  );
  return { ms, mb: (process.resourceUsage().maxRSS * 1024 - before) / 2 ** 20 };
}

export default async function () {
  const rows = [];
  for (const [subject, { usual, project }] of Object.entries(SUBJECTS)) {
    const results = [];
    for (const size of [usual, usual * 10]) {
      const [file, trials] = [await project(size), []];
      while (trials.length < ROUNDS)
        trials.push(await apart(import.meta.url, 'trial', subject, file, size));
      results.push(trials);
    }
    for (const [key, name, unit] of [
      ['ms', 'time', 'ms'],
      ['mb', 'memory added at the peak', 'MB'],
    ]) {
      const [small, large] = results.map((trials) => median(trials.map((it) => it[key])));
      rows.push({
        what: `${usual} to ${usual * 10} ${subject}, ${name}`,
        figure: `${shown(large / small)} × (${shown(small)} to ${shown(large)} ${unit})`,
        target: 'at most about 10 ×',
        met: large / small <= MOST,
      });
    }
  }
  return rows;
}
