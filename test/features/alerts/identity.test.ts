import { Inbox } from '../../../src/features/alerts/store/inbox.js';
import { readAlertTally } from '../../../src/store/runs/alert-tally.js';
import { skillrail } from '../../support/cli.js';
import { makeProject } from '../../support/project.js';
import { groupBody, groupPost } from './read/groups.js';
import { edit, fixture, post } from './read/messages.js';
import { setUp } from './setup.js';

const steps = [{ id: 'look', action: 'echo', value: '{{context.trigger}}', outputs: ['seen'] }];
const inAlerts = { type: 'slack_message', channel: '#alerts' };
const lateJobs = {
  ...inAlerts,
  pattern: 'Job (?P<job>\\S+) (?:runs|ran) late',
  resolve: 'Job (?P<job>\\S+) has caught up',
};

let posted = 0;
const inChannel = (event) => ({
  ...(typeof event === 'string' ? post(event) : event),
  channel: 'CALERTS',
  ts: `1700000000.${String(++posted).padStart(6, '0')}`,
});

/** `hear` gives each run so far as its skill and title, with a tick once its alert has resolved. */
async function listening(triggers) {
  const skills = Object.entries(triggers).map(([name, trigger]) => [name, { trigger, steps }]);
  const bot = await setUp({ skills: Object.fromEntries(skills) });
  const hear = async (...events) => {
    for (const event of events) {
      const isAsSent =
        event.alerts || event.subtype === 'message_changed' || event.channel === 'CALERTS';
      await bot.hear(isAsSent ? event : inChannel(event));
    }
    return Promise.all(
      (await bot.runs()).map(async ({ id, skill, outputs }) => {
        const tally = await readAlertTally(bot.app.store.context.connection.db, id);
        return `${skill.name ?? skill}: ${outputs.seen.title}${tally.resolvedAt ? ' ✓' : ''}`;
      }),
    );
  };
  return { bot, hear };
}

test.each([
  ['cloudwatch-lambda-alarm', 'cloudwatch-lambda-alarm-again', 'cloudwatch-lambda-ok'],
  ['uptime-kuma-down', 'uptime-kuma-down', 'uptime-kuma-up'],
])('%s, its repeat and its recovery make one run, which is resolved', async (...names) => {
  const { hear } = await listening({ respond: inAlerts });
  expect(await hear(...names.map((name) => fixture(name)))).toEqual([expect.stringMatching(/✓$/)]);
});

test('a recovery that says less ends the alerts of its subject, and no others', async () => {
  const { hear } = await listening({ respond: inAlerts });
  await hear('api is down: HTTP 503', 'api is down: HTTP 404', 'web is down: HTTP 503');
  await hear('CRITICAL: Disk\ndb-1 has no room', 'CRITICAL: Disk\ndb-2 has no room');
  expect(await hear('api is up', 'OK: Disk\ndb-2 has room', 'OK: Disk\ndb-3 has room')).toEqual([
    'respond: api is down: HTTP 503 ✓',
    'respond: api is down: HTTP 404 ✓',
    'respond: web is down: HTTP 503',
    'respond: CRITICAL: Disk',
    'respond: CRITICAL: Disk ✓',
  ]);
});

test('a recovery ends an alert that gave a reading in its place', async () => {
  const { hear } = await listening({ respond: inAlerts });
  const deep = (queue) => `Depth of ${queue} is 1,204 (threshold 1000)`;
  expect(await hear(deep('mail'), deep('sms'), 'Depth of mail is back to normal')).toEqual([
    `respond: ${deep('mail')} ✓`,
    `respond: ${deep('sms')}`,
  ]);
});

test("LibreNMS's recovery ends its rule on its device, and starts nothing", async () => {
  const { hear } = await listening({ respond: inAlerts });
  const card = (color, title, rule, more) => {
    const text = `${title}\nSeverity: critical\nUnique-ID: ${++posted}\nRule: ${rule}\n${more}`;
    return post({ attachments: [{ color, title, text }] }, 'LibreNMS');
  };
  const alert = (device, rule) =>
    card('danger', `Alert for device ${device} - ${rule}`, rule, 'Faults:\n#1: ifName = eth0');
  const port = 'Port status up/down';
  await hear(alert('sw-1', port), alert('sw-2', port), alert('sw-1', 'Devices up/down'));
  expect(
    await hear(card('good', `Device sw-1 recovered from ${port}`, port, 'Time elapsed: 5m 2s')),
  ).toEqual([
    `respond: Alert for device sw-1 - ${port} ✓`,
    `respond: Alert for device sw-2 - ${port}`,
    'respond: Alert for device sw-1 - Devices up/down',
  ]);
});

test('good news of one thing ends no alert of another', async () => {
  const { hear } = await listening({ respond: inAlerts });
  expect(await hear('Health check failed for api', 'Health check passed for web')).toEqual([
    'respond: Health check failed for api',
  ]);
});

describe('a group that a second problem joins', () => {
  const [mail, shop] = ['mail', 'shop'].map((service) => ({ alertname: 'Slow', service }));
  const over = (member) => ({ ...member, resolved: true });
  const states = [[mail], [mail, shop], [over(mail), shop]];

  test('by webhook gives each its own run and resolve, and the query and members', async () => {
    const { hear, bot } = await listening({ respond: { type: 'webhook' } });
    const bodies = states.map((members) => groupBody(['alertname'], members));
    Object.assign(bodies[0].alerts[0], {
      generatorURL: 'http://p.example/graph?g0.expr=up+%3D%3D+0',
    });
    expect(await hear(...bodies)).toEqual([
      'respond: [FIRING:1] Slow (mail) ✓',
      'respond: [FIRING:1] Slow (shop)',
    ]);
    expect((await bot.runs())[0].outputs.seen).toMatchObject({
      severity: null,
      heartbeat: false,
      expression: 'up == 0',
      alerts: [mail],
    });
  });

  test("in Slack gives a second run, and the group's resolve ends both", async () => {
    const { hear } = await listening({ respond: inAlerts });
    const posts = [...states, [over(shop)]].map((members) => groupPost(['alertname'], members));
    expect(await hear(...posts)).toEqual([
      'respond: [FIRING:1] Slow (mail) ✓',
      'respond: [FIRING:2] Slow ✓',
    ]);
  });

  test('in Slack is not taken for one whose problems never met', async () => {
    const { hear } = await listening({ respond: inAlerts });
    const posts = [[mail], [shop], [over(shop)]].map((members) =>
      groupPost(['alertname'], members),
    );
    expect(await hear(...posts)).toEqual([
      'respond: [FIRING:1] Slow (mail)',
      'respond: [FIRING:1] Slow (shop) ✓',
    ]);
  });
});

describe("a trigger's own", () => {
  test('resolve closes the alert that its groups name', async () => {
    const { hear } = await listening({ batch: lateJobs });
    await hear('Job mail runs late', 'Job mail ran late again, says Ann', 'Job sms runs late');
    expect(await hear('Job mail has caught up')).toEqual([
      'batch: Job mail runs late ✓',
      'batch: Job sms runs late',
    ]);
  });

  test('resolve counts in an edit', async () => {
    const { hear } = await listening({ batch: lateJobs });
    const late = inChannel('Job mail runs late');
    const mended = {
      ...edit(late, { ...late, text: 'Job mail has caught up' }),
      channel: 'CALERTS',
      ts: '1700000099.1',
    };
    expect(await hear(late, mended)).toEqual(['batch: Job mail runs late ✓']);
  });

  test("resolve also keeps its skill's other triggers from starting", async () => {
    const { hear } = await listening({ batch: [inAlerts, lateJobs] });
    expect(await hear('Job mail has caught up')).toEqual([]);
  });

  test('key holds for it alone, and merges nothing that lacks it', async () => {
    const { hear } = await listening({ keyed: { ...inAlerts, key: 'team' }, plain: inAlerts });
    const runs = await hear('Slow\nTeam: a', 'Full\nTeam: a', 'Hot', 'Cold');
    expect(runs.sort()).toEqual([
      'keyed: Cold',
      'keyed: Hot',
      'keyed: Slow',
      'plain: Cold',
      'plain: Full',
      'plain: Hot',
      'plain: Slow',
    ]);
  });

  test.each([
    ['Deploy finished', '✅ Deploy finished', true],
    ['(?P<app>\\w+)\\sdeployed', ':white_check_mark: shop deployed', true],
    ['Backup (failed|succeeded)', 'Backup succeeded', true],
    ['(?P<done>\\w+) is', '✅ api is back up', false],
    ['is (down|up)', 'api is up', false],
  ])('pattern %s, if it names good news, runs on %s', async (pattern, text, runs) => {
    const { hear } = await listening({ smoke: { ...inAlerts, pattern } });
    expect(await hear(text)).toHaveLength(runs ? 1 : 0);
  });

  test('resolve of false starts its skill on good news', async () => {
    const { hear } = await listening({ smoke: { ...inAlerts, resolve: false }, respond: inAlerts });
    expect(await hear('✅ Deploy finished')).toEqual(['smoke: Deploy finished']);
  });
});

test('an alert that waited in the inbox of an earlier release runs', async () => {
  const { bot } = await listening({ respond: { type: 'webhook' } });
  const alert = {
    state: 'firing',
    source: 'alertmanager',
    fingerprint: 'f'.repeat(32),
    title: 'Old',
    text: 'Old',
    labels: {},
  };
  await new Inbox(bot.app.store.context).add('webhook:old', { kind: 'alert', alert }, Infinity);
  expect(await bot.runs()).toMatchObject([
    {
      status: 'completed',
      outputs: { seen: { title: 'Old', severity: null, heartbeat: false, alerts: [] } },
    },
  ]);
});

test('trigger test shows state, severity and identity, as each trigger reads them', async () => {
  const hello = [{ id: 'a', action: 'render', template: 'Hello' }];
  const project = makeProject({
    skills: { batch: { trigger: lateJobs, steps: hello } },
    files: {
      'late.json': JSON.stringify(post('WARNING: Job mail runs late')),
      'done.json': JSON.stringify(post('Job mail has caught up')),
    },
  });
  const late = await skillrail(project, 'trigger test late.json');
  const [, identity] = /^State: firing, from unknown\nSeverity: warning\nIdentity: (\w+)\n/.exec(
    late.stdout,
  );
  expect(late.stdout).toContain('It would start /batch.');
  const done = await skillrail(project, 'trigger test done.json');
  expect(done.stdout).toContain(`State: resolved, from unknown\nIdentity: ${identity}\n`);
  expect(done.stdout).toContain('It would start nothing.');
});
