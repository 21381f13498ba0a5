import { existsSync, writeFileSync } from 'node:fs';
import { skillrail } from '../../support/cli.js';
import { makeProject } from '../../support/project.js';
import { message, webhook } from './setup.js';

const steps = [{ id: 'a', action: 'render', template: 'Hello' }];
const skills = {
  latency: {
    trigger: { type: 'slack_message', channel: '#alerts', pattern: 'HighLatency (?P<app>\\S+)' },
    steps,
  },
  disks: {
    trigger: [
      { type: 'slack_message', channel: 'CINFRA' },
      { type: 'webhook', match: { alertname: 'DiskFull' } },
    ],
    steps,
  },
};

test.each([
  [
    message('HighLatency api'),
    'firing',
    ['latency'],
    /"app":"api".*It listens in CINFRA|It listens in CINFRA.*"app":"api"/s,
  ],
  [message('Other'), 'firing', [], /is nowhere in the text/],
  [message('HighLatency api', { state: 'RESOLVED' }), 'resolved', [], /starts none/],
  [message('HighLatency api', { thread_ts: '1.1' }), 'ignored', [], /reply in a thread/],
  [message('Watchdog (HighLatency x none)'), 'firing', [], /It is a heartbeat/],
  [webhook({ alertname: 'DiskFull', severity: 'none' }), 'firing', ['disks'], /disks matches/],
  [webhook({ alertname: 'DiskFull' }), 'firing', ['disks'], /disks matches/],
])('trigger test explains event %#, and starts nothing', async (event, state, started, reason) => {
  const project = makeProject({
    skills,
    files: { 'event.json': `\uFEFF${JSON.stringify(event)}` },
  });
  const { json } = await skillrail(project, 'trigger test event.json --json');
  expect([json.state, json.skills]).toEqual([state, started]);
  expect(json.reasons.join('\n')).toMatch(reason);
  expect(existsSync(project.path('data/skillrail.db'))).toBe(false);
});

test('trigger test refuses an event that is not UTF-8, instead of matching garbled text', async () => {
  const project = makeProject({ skills });
  writeFileSync(project.path('event.json'), JSON.stringify(message('HighLatency café')), 'latin1');
  expect(await skillrail(project, 'trigger test event.json')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('event.json is not UTF-8 text'),
  });
});
