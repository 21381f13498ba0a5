import { readFileSync } from 'node:fs';
import { root, skillrail } from '../support/cli.js';
import { makeProject } from '../support/project.js';

test('the reference is current, or else: npx skillrail tools --markdown > docs/reference/tools.md', async () => {
  const { stdout } = await skillrail({ folder: root }, 'tools --markdown');
  expect(stdout).toContain('\n## database_query\n');
  expect(readFileSync(`${root}docs/reference/tools.md`, 'utf8')).toBe(stdout);
});

test('tools lists each with its effect and what it needs', async () => {
  expect((await skillrail(makeProject(), 'tools list --json')).json).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ name: 'loki_query', effect: 'read', needs: 'connectors.loki' }),
      expect.objectContaining({ name: 'file_write', effect: 'write' }),
    ]),
  );
});

describe('a skill whose connector has no settings', () => {
  const logs = { id: 'logs', action: 'loki_query', query: '{app="shop"}' };
  const setUp = () =>
    makeProject({
      skills: {
        strict: { steps: [logs] },
        lenient: { steps: [{ ...logs, on_error: 'continue' }] },
        page: { steps: [{ id: 'page', action: 'pagerduty_create_incident', title: 'Down' }] },
      },
    });

  test('is marked in the list', async () => {
    const { stdout } = await skillrail(setUp(), 'list');
    expect(stdout).toContain('! strict: Not set up: it needs connectors.loki.');
    expect(stdout).toContain('! lenient: Some steps need connectors.loki.');
  });

  test('is refused before a run exists', async () => {
    const project = setUp();
    const { code, stderr } = await skillrail(project, 'run strict --as UMEMBER');
    expect([code, stderr]).toEqual([2, expect.stringContaining('It needs connectors.loki.')]);
    expect((await skillrail(project, 'runs list --json')).json).toEqual([]);
  });

  test.each(['lenient', 'page --dry-run'])(
    'still runs as %s, and says what it lacks',
    async (args) => {
      expect(await skillrail(setUp(), `run ${args} --as UMEMBER`)).toMatchObject({
        code: 0,
        stderr: expect.stringMatching(/needs? connectors\./),
      });
    },
  );
});
