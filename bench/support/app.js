import { randomUUID } from 'node:crypto';
import { createApp } from '../../dist/app/app.js';
import { loadConfig } from '../../dist/catalog/index.js';
import { ADMIN } from './project.js';

/** Keeps each person under the shipped policy's 60 calls a minute. */
const RUNS_A_PERSON = 10;

export const personOf = (run) => `U${Math.floor(run / RUNS_A_PERSON)}`;

export const configOf = (file) => loadConfig(file, {}).config;

/** A serving app, driven as a way in drives it. Each call resolves once the run's rest is on disk. */
export async function serveApp(file, { onRest, ...ports } = {}) {
  const waiting = new Map();
  const observe = ({ type }, run) => {
    if (type !== 'run.ended' && type !== 'run.parked') return;
    waiting.get(run.id)?.(run);
    onRest?.(run);
  };
  const app = await createApp(configOf(file), { ...ports, observe });
  app.worker.serve();

  async function rest({ id }, status) {
    const run = await new Promise((resolve) => waiting.set(id, resolve));
    waiting.delete(id);
    if (run.status === status) return run;
    throw new Error(`A run is ${run.status}, not ${status}. ${run.ended?.error?.message ?? ''}`);
  }

  const start = (skill, person) =>
    app.runs.start({
      skill,
      inputs: {},
      actor: { id: person, via: 'api' },
      dedupeKey: randomUUID(),
    });

  let started = 0;
  return {
    app,
    /** Resolves once the request is on disk. The process that works on the run calls its `onRest`. */
    start,
    run: async (skill, status = 'completed', person = personOf(started++)) =>
      rest(await start(skill, person), status),
    approve: async ({ requests }) => {
      const [id] = requests.keys();
      const view = await app.runs.decide(id, { id: ADMIN, via: 'api' }, { choice: 'approve' });
      return rest(view, 'completed');
    },
    /** Reads audit search and insights, which makes them index whatever they have put off. */
    assertIndexed: async (runs) => {
      const admin = { id: ADMIN, via: 'api' };
      const query = { tool: 'bench_write', status: 'completed', limit: 1 };
      const { records } = await app.audit.search(query, admin);
      if (records.length === 0) throw new Error('Audit search finds no completed run.');
      const { total } = await app.insights.usage({ by: 'skill', since: '1d' }, admin);
      if (total.runs !== runs) throw new Error(`Insights count ${total.runs} of ${runs} runs.`);
    },
  };
}
