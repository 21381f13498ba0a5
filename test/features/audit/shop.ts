import { systemClock } from '../../../src/core/system.js';
import { makeProject } from '../../support/project.js';

export const slack = (id) => ({ id, via: 'slack' });

const read = (id, query) => ({ id, action: 'database_query', query, outputs: [id] });

export const purge = {
  id: 'purge',
  action: 'database_delete',
  database: 'production',
  table: 'orders',
  where: 'id = 1',
  limit: 1,
};

/** A shop whose card numbers need an admin's approval, and whose salaries are closed to all. */
export function shop({ skills, ...rest } = {}) {
  return makeProject({
    sql: `
      create table orders (id integer primary key, total integer);
      create table cards (id integer primary key, number text);
      create table salaries (amount integer);
      insert into orders values (1, 10), (2, 20);
      insert into cards values (1, '4111-0000');`,
    policies: [
      {
        name: 'Sensitive',
        applies_to: ['database_query'],
        rules: [
          { condition: "'cards' in sql.tables", action: 'REQUIRE_APPROVAL', reason: 'Card data.' },
          { condition: "'salaries' in sql.tables", action: 'DENY', reason: 'Never.' },
        ],
      },
    ],
    skills: {
      orders: {
        inputs: [{ name: 'note', type: 'text', default: 'none' }],
        steps: [read('totals', 'select total from orders')],
      },
      cards: { steps: [read('numbers', 'select * from CARDS')] },
      salaries: { steps: [read('pay', 'select amount from salaries')] },
      purge: { steps: [purge] },
      ...skills,
    },
    ...rest,
  });
}

/** A clock that stands still until `set`. */
export function stillClock(time) {
  let now = Date.parse(time);
  return {
    now: () => now,
    monotonic: () => now,
    set: (later) => (now = Date.parse(later)),
    sleep: (ms, signal) => systemClock.sleep(ms, signal),
  };
}
