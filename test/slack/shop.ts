import { textOf, type UserDriver } from '../../src/authoring/playground/stand-in/index.js';
import { rule } from '../support/fakes.js';
import { startWorkspace } from './workspace.js';

const insert = (id: string, table: string, row: string, rest = '') =>
  `{ id: ${id}, action: database_insert, inputs: { database: production, table: ${table}, rows: [${row}] }${rest} }`;
const refund = (approval: string) => `
inputs: [{ name: note, type: text }]
steps:
  - ${insert('pay', 'refunds', "{ note: '{{ inputs.note }}' }", approval)}`;
const lookUp = (query: string) => `
inputs: [{ name: name, type: string }]
steps:
  - { id: read, action: database_query, query: "${query}", outputs: [rows], approval: { approver_role: admin, summary: 'Card of {{ inputs.name }}' } }`;
const BY_NAME = "SELECT number FROM cards WHERE name = '{{ inputs.name }}'";

const skills = {
  refund: refund(", approval: { approver_role: admin, summary: 'Pay back', expires_in: 2h }"),
  big: refund(', approval: { approver_role: admin, quorum: 2 }'),
  own: refund(''),
  logged: refund(', approval: { approver_role: admin }').replace(
    'steps:',
    `steps:\n  - ${insert('log', 'log', '{ note: asked }')}`,
  ),
  lend: `${refund(', approval: { approver_role: admin }')}
finally:
  - ${insert('undo', 'log', '{ note: taken back }')}`,
  card: lookUp(BY_NAME),
  'bad-card': lookUp("SELECT json_extract('{}', number) FROM cards"),
  'copy-card': `${lookUp(BY_NAME)}
  - ${insert('copy', 'refunds', "{ note: '{{ rows[0].number }}' }", ", approval: { approver_role: admin, summary: '{{ rows[0].number }}' }")}`,
};

/** A workspace whose skills read and write a real database, with two admins to approve them. */
export async function startShop({ admins = ['U01ADMIN', 'U01SECOND'], ...options } = {}) {
  const workspace = await startWorkspace({
    skills,
    config: { roles: { admin: admins } },
    policies: [rule('open-log', 'database_insert', 'ALLOW', "arguments.table == 'log'")],
    sql: `CREATE TABLE refunds (note TEXT); CREATE TABLE log (note TEXT);
      CREATE TABLE cards (name TEXT, number TEXT); INSERT INTO cards VALUES ('Hana', '4242-4242');`,
    ...options,
  });
  const { slack, project } = workspace;
  return {
    ...workspace,
    notes: (table = 'refunds') => project.query(`SELECT * FROM ${table}`).map(({ note }) => note),
    /** The first message that this person can see with these words, once there is one. */
    sees: (user: UserDriver, words: string) =>
      slack.until(() => user.everything().find((it) => textOf(it).includes(words))),
    cardOf: (user: UserDriver) => slack.until(() => user.dm()[0]),
    modalOf: (user: UserDriver) => slack.until(() => user.modal()),
  };
}
