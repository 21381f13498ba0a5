import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { loadCatalog } from '../../src/app/catalog.js';
import { expectMarked, loadProject, tools } from './project.js';

const guard = `policies:
  - name: guard
    applies_to: [database_write, run_script]
    requires_role: [sales]
    rules:
      - { condition: arguments.limit > 10, action: REQUIRE_APPROVAL, reason: Many., expires_in: 2h }
`;

test('loads policies from folders and subfolders, without their tests', () => {
  const catalog = loadProject({ 'policies/db/a.yaml': guard, 'policies/a.tests.yaml': 'x: 1' });
  expect(catalog).toMatchObject({ policiesBroken: false, diagnostics: [] });
  expect(catalog.policySources).toEqual({ 'policies/db/a.yaml': guard });
  expect(catalog.policies).toMatchObject([
    {
      appliesTo: ['database_insert', 'database_update', 'database_delete', 'run_script'],
      requiresRole: ['sales'],
      rules: [{ reason: 'Many.', approverRole: 'admin', quorum: 1, expiresInMs: 7_200_000 }],
    },
  ]);
});

test('loads one named file, and counts its disappearance as broken', () => {
  const { policies, folder, config } = loadProject({ 'rules.yaml': guard }, 'policies: rules.yaml');
  expect(policies).toHaveLength(1);
  rmSync(join(folder, 'rules.yaml'));
  expect(loadCatalog(config, tools).policiesBroken).toBe(true);
});

test('one bad file breaks the whole set', () => {
  expect(loadProject({ 'policies/a.yaml': guard, 'policies/b.yaml': guard })).toMatchObject({
    policies: [],
    policiesBroken: true,
    diagnostics: [{ message: expect.stringContaining('Duplicate policy "guard"') }],
  });
});

test('checks rules against what a rule sees', () => {
  expectMarked(
    (yaml) => loadProject({ 'policies/a.yaml': yaml }).diagnostics,
    `policies:
  - name: a
    applies_to: [▸ai_generat, "*"]
    rules:
      - { condition: ▸context.cost_tracker.spend > 1, action: ▸deny }
      - { condition: step.has_fallback and arguments.any and ▸inputs.x, action: ALLOW }
  - name: b
    applies_to: [search, post]
    rules:
      - { condition: ▸arguments.siez > 1 or ▸sql.table, action: DENY }
      - { condition: ▹arguments.size > 1, action: REQUIRE_APPROVAL, approver_role: ▹boss }
      - { condition: (arguments.size | default(0)) > 1, action: DENY }
  - ▸name: c
    applies_to: post`,
    [
      '"ai_generate"',
      '"spent"',
      '"DENY"',
      '"inputs"',
      '"size"',
      '"tables"',
      'no argument of post',
      'nobody holds',
      'does nothing',
    ],
  );
});

test('warns of each write that no policy covers', () => {
  const policies = `policies:
  - { name: a, applies_to: database_write, requires_role: admin }
  - { name: b, applies_to: "*", requires_role: admin }`;
  expectMarked(
    (yaml) =>
      loadProject({ 'skills/demo.yaml': yaml, 'skills/go.sh': '', 'policies/a.yaml': policies })
        .diagnostics,
    `name: demo
inputs: [{ name: place }]
steps:
  - { id: a, action: call_tool, tool: ▹post, inputs: { channel: x, text: y } }
  - { id: b, action: post, channel: x, text: y, approval: { approver_role: admin } }
  - { id: c, action: database_delete, limit: 1 }
  - { id: d, action: announce }
  - { id: e, action: announce, to: '#news' }
  - { id: f, action: announce, to: '{{ context.user.id }}' }
  - { id: g, action: ▹announce, to: '{{ inputs.place }}' }
  - { id: h, action: run_script, script: go.sh, effect: read }
finally:
  - { id: i, action: ▹run_script, script: go.sh }`,
    ['Name post in a policy', 'Name announce in a policy', 'Name run_script in a policy'],
  );
});

test('required_approvals cover a write', () => {
  const skill = `name: demo
steps: [{ id: a, action: database_delete, limit: 1 }]
constraints: { required_approvals: [{ action: database_write }] }`;
  expect(loadProject({ 'skills/demo.yaml': skill }).diagnostics).toEqual([]);
});
