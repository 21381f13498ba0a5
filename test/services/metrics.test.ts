import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { SkillrailError } from '../../src/core/errors.js';
import { startWorkspace } from '../slack/workspace.js';
import { eventually, root } from '../support/cli.js';
import { allow, spyTool } from '../support/fakes.js';
import { onCleanup } from '../support/project.js';
import { startPrometheus } from './prometheus.js';

test("Prometheus scrapes the bot, and the manual's rules watch series that exist", async () => {
  const credentials = 'a-token-for-scrapes';
  const inDoubt = new SkillrailError('timeout', 'No answer.', { uncertain: true });
  const { bot, member, runs } = await startWorkspace({
    skills: {
      pay: 'steps: [{ id: a, action: pay }]',
      divide: "steps: [{ id: a, action: render, template: '{{1 / 0}}' }]",
    },
    policies: [allow('pay')],
    tools: [spyTool('pay', { effect: 'write', answer: () => Promise.reject(inDoubt) })],
    config: { http: { metrics_token: credentials } },
  });
  await member.command('/pay');
  await member.command('/divide');
  await eventually(async () => (await runs())[0]?.status === 'failed');

  const [, rules] = /```yaml\n(groups:.*?)```/s.exec(
    readFileSync(`${root}docs/guides/run-in-production.md`, 'utf8'),
  );
  const { groups } = load(rules);
  const static_configs = [{ targets: [new URL(bot().url).host] }];
  const prometheus = await startPrometheus({
    groups,
    config: {
      scrape_configs: [{ job_name: 'bot', authorization: { credentials }, static_configs }],
    },
  });
  onCleanup(prometheus.stop);
  const ask = async (path) => (await (await fetch(`${prometheus.url}/api/v1/${path}`)).json()).data;

  const alert = await eventually(async () => (await ask('alerts')).alerts[0]);
  expect(alert.labels.alertname).toBe('SkillrailWriteInDoubt');
  expect(await ask('label/__name__/values')).toEqual(
    expect.arrayContaining(rules.match(/skillrail_\w+/g)),
  );
  const lint = spawnSync('promtool', ['check', 'metrics'], {
    input: await bot().metrics.metrics(),
    encoding: 'utf8',
  });
  expect([lint.status, lint.stderr]).toEqual([0, '']);
});
