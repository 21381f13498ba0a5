import { slackFeatures } from '../../dist/app/slack-app.js';
import { OPERATOR } from '../../dist/core/people.js';
import { publishHome } from '../../dist/slack/listeners/home.js';
import { serveApp } from '../support/app.js';
import { median, shown, spread, timeOf, timesOf, under } from '../support/figures.js';
import { lengthenLog, projectWithRuns } from '../support/long-log.js';
import { profiled } from '../support/profile.js';
import { ADMIN } from '../support/project.js';
import { keepBusy } from '../support/workflow.js';

const EVENTS = 1_000_000;
const TO_DECIDE = 2000;
const ROUNDS = 5;

/** Each with whether it finds anything. The last is of two common facets that never meet. */
const SEARCHES = {
  'no filter': [{}, true],
  'a person, 30 days': [{ user: 'U7', since: '30d' }, true],
  'a skill, a tool and a status': [
    { skill: 'skill-7', tool: 'bench_write', status: 'completed' },
    true,
  ],
  'no match': [{ tool: 'ai_generate', approver: ADMIN }, false],
};

async function quick(what, work) {
  const times = await timesOf(ROUNDS, work);
  return under(what, median(times), 200, ' ms', spread(times, ' ms'));
}

async function search(app, query, finds) {
  const { records } = await app.audit.search(query, OPERATOR);
  if (records.length > 0 !== finds) throw new Error(`The search found ${records.length} records.`);
}

/** Without the call to Slack. A part that fails is logged, and would be quick. */
async function drawHome(service, id) {
  const fail = (fields) => {
    throw new Error(`App Home is incomplete: ${JSON.stringify(fields)}`);
  };
  const context = {
    service,
    features: await slackFeatures(service, service.ports),
    clock: service.ports.clock,
    log: { warn: fail, error: fail },
    client: { views: { publish() {} } },
  };
  return publishHome(context, { id, via: 'slack' });
}

export default async function () {
  const file = await projectWithRuns();
  lengthenLog(file, EVENTS);
  const { app, run } = await serveApp(file);
  const indexing = await timeOf(() => app.store.context.indexes.caughtUp());
  await keepBusy(
    50,
    (begun) => begun < TO_DECIDE,
    (n) => run('approved', 'waiting_approval', `U${n}NEW`),
  );

  const rows = [];
  await profiled('history', async () => {
    for (const [name, [query, finds]] of Object.entries(SEARCHES))
      rows.push(await quick(`Audit search, ${name}`, () => search(app, query, finds)));
    rows.push(await quick('App Home, for an admin', () => drawHome(app, ADMIN)));
    rows.push(await quick('App Home, for a member', () => drawHome(app, 'U7')));
    for (const since of ['7d', '30d']) {
      const usage = () => app.insights.usage({ by: 'skill', since }, OPERATOR);
      const what = `Usage, ${since} (${(await usage()).total.runs} runs)`;
      rows.push({ what, figure: spread(await timesOf(3, usage), ' ms') });
    }
  });
  await app.close();
  return [
    ...rows,
    {
      what: 'Indexing it, as after an upgrade',
      figure: `${shown(indexing / 1000)} s`,
    },
  ];
}
