import { makeProject } from '../support/project.js';
import { failuresOf, says } from './support.js';

const policies = [
  {
    name: 'deletes',
    applies_to: 'file_delete',
    rules: [
      { condition: 'arguments.limit > 5', action: 'DENY' },
      { condition: 'arguments.limit > 1', action: 'REQUIRE_APPROVAL', quorum: 2 },
      { condition: 'context.user.role == "admin"', action: 'ALLOW' },
    ],
  },
  { name: 'broken', applies_to: 'ai_review', rules: [{ condition: 'skill > 1', action: 'DENY' }] },
  { name: 'any', applies_to: '*', rules: [{ condition: 'true', action: 'ALLOW' }] },
];

const remove = (limit, user = {}) => ({
  tool: 'file_delete',
  arguments: { path: 'a', limit },
  user,
});
const drop = { tool: 'database_query', arguments: { database: 'x', query: 'DROP TABLE t' } };

test.each([
  [remove(2), { decision: 'REQUIRE_APPROVAL', policy: 'deletes', rule: 2, quorum: 2 }, ''],
  [remove(1), { decision: 'PASS' }, ''],
  [remove(1, { roles: ['member', 'admin'] }), { decision: 'ALLOW', rule: 3 }, ''],
  [remove(6), { decision: 'PASS' }, says('- "PASS"\n+ "DENY"\npolicy\n- null\n+ "deletes"')],
  [remove(6), { decision: 'DENY', rule: 2 }, 'rule\n- 2\n+ 1'],
  [remove(6), { decision: 'DENY', policy: 'any' }, 'policy\n- "any"\n+ "deletes"'],
  [remove(0), { decision: 'DENY' }, says('"limit" must be at least 1')],
  [{ tool: 'ai_review' }, { decision: 'DENY' }, says('broken, rule 1: Its rule could not')],
  [{ tool: 'ai_review' }, { decision: 'DENY', reason: 'could not be evaluated' }, ''],
  [drop, { decision: 'DENY' }, says('refused before any policy saw it')],
  [drop, { decision: 'DENY', reason: 'SELECT' }, ''],
])('%j, expected to be %j', async (call, expected, failure) => {
  const tests = [{ name: 'case', ...call, expect: expected }];
  const project = makeProject({ policies, files: { 'policies/policies.tests.yaml': { tests } } });
  expect(await failuresOf(project)).toEqual([failure]);
});
