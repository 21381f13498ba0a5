import { rmSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { Reloader } from '../../../src/app/reload.js';
import { textOf } from '../../../src/authoring/playground/stand-in/index.js';
import { call, jwt, sign, webhookToken } from '../../http/client.js';
import { IN_ALERTS, REPORT, startOnCall } from '../../slack/on-call.js';
import { eventually, skillrail } from '../../support/cli.js';
import { HOUR } from '../../support/fakes.js';
import { onCleanup } from '../../support/project.js';
import { message, webhook } from '../alerts/setup.js';

const BY_WEBHOOK = 'trigger: { type: webhook, match: { team: ops } }';
const TYPO = 'skills/page/skill.yaml:5: Unknown key "stpes"';
const good = (trigger) =>
  `name: page\ndescription: Page\npermissions: [everyone]\n${trigger}\n${REPORT}`;
const misspelt = (trigger) => good(trigger).replace('steps', 'stpes');

async function start(trigger = BY_WEBHOOK, others = {}) {
  const config = {
    roles: { admin: ['U01ADMIN', 'U01SECOND'] },
    http: { webhook_token: webhookToken, jwt },
    mcp_server: { run_as: 'U01MEMBER' },
  };
  const skills = { page: `${trigger}\n${REPORT}`, ...others };
  const workspace = await startOnCall({ skills, config });
  const { project, restart, bot, admin, slack, runs } = workspace;
  const reload = () => bot().reload({ config: bot().app.config, env: {} });
  /** Resolves once all that has arrived is acted on, and the admins have all that they are owed. */
  const quiet = async () => {
    await bot().app.loops.run('alerts', 'schedules');
    await eventually(async () => !(await bot().app.store.notices.next()));
  };
  return {
    ...workspace,
    quiet,
    told: (words) =>
      slack.until(() =>
        admin
          .dm()
          .map(textOf)
          .find((text) => text.includes(words)),
      ),
    edit: (yaml) => (project.writeSkill('page', yaml), reload()),
    /** As if the skill had never been good. */
    beginWith: async (yaml) => {
      rmSync(project.path('skills/page'), { recursive: true });
      await reload();
      project.writeSkill('page', yaml);
      await restart();
    },
    hook: async (alertname, status = 'firing', team = 'ops') => {
      const body = webhook({ alertname, team }, status);
      const url = `${bot().url}/webhooks/alertmanager`;
      expect((await call(url, { token: webhookToken, body })).status).toBe(200);
    },
    started: async () => {
      await quiet();
      return (await runs()).map(({ skill, trigger }) => `${skill.name} ${trigger.title}`).sort();
    },
  };
}

describe('the admins', () => {
  test('are each told once of a breakage, through an outage and restarts, and of the next one', async () => {
    const { slack, admin, second, member, edit, restart, told, quiet, callsTo } = await start();
    const endOutage = slack.faults.inject({ kind: 'outage', method: 'chat.postMessage' });
    await edit(misspelt(BY_WEBHOOK));
    await slack.until(() => callsTo('chat.postMessage').length > 0);
    await restart();
    endOutage();
    expect(await told(TYPO)).toContain('The last good version of /page stays in service.');
    await quiet();

    await edit(`# A note moves the error down.\n${misspelt(BY_WEBHOOK)}`);
    await restart();
    await quiet();
    expect([admin, second, member].map((user) => user.dm().length)).toEqual([1, 1, 0]);

    await edit(good(BY_WEBHOOK));
    await edit(misspelt(BY_WEBHOOK));
    await quiet();
    expect(admin.dm()).toHaveLength(2);
  });

  test('are told of a broken policy and a broken config, which would stop the next start', async () => {
    const { project, bot, told } = await start();
    const reloader = await Reloader.from({ config: bot().app.config, env: {} }, {});
    reloader.follow(bot(), () => {});
    onCleanup(() => reloader.stop());
    project.writePolicies('policies: [');
    expect(await told('policies/policies.yaml:1:')).toContain('keeps the bot from starting');
    project.writeConfig({ timezone: 'Mars/Olympus' });
    expect(await told('not a time zone')).toMatch(/skillrail\.yml:\d+:/);
  });
});

describe('with no good version', () => {
  test.each([
    ['a misspelt key', misspelt(BY_WEBHOOK), 'was for /page'],
    ['YAML that does not parse', `${good(BY_WEBHOOK)}\nfinally: [`, 'was for /page'],
    [
      'a misspelt trigger',
      good(BY_WEBHOOK).replace('trigger', 'triger'),
      'may have been for /page',
    ],
  ])(
    "after %s, a webhook's alert is kept and reported, and runs once mended",
    async (_what, yaml, words) => {
      const { beginWith, hook, told, restart, edit, started } = await start();
      await beginWith(yaml);
      for (const name of ['DiskFull', 'DiskFull', 'Blip']) await hook(name);
      await hook('Blip', 'resolved');
      await hook('NotOurs', 'firing', 'sales');
      expect(await told('DiskFull')).toContain(words);
      expect(await started()).toEqual([]);

      await restart();
      await edit(good(BY_WEBHOOK));
      expect(await started()).toEqual(['page [FIRING:1] DiskFull ops']);
    },
  );

  test('an alert that its triggers would not match is neither kept nor reported', async () => {
    const { beginWith, hook, quiet, admin, bot } = await start();
    await beginWith(misspelt(BY_WEBHOOK));
    await hook('NotOurs', 'firing', 'sales');
    await hook('DiskFull');
    await quiet();
    expect(admin.dm().map(textOf)).toEqual([
      expect.stringContaining('Its alerts are kept until it is mended.'),
      expect.stringContaining('DiskFull'),
    ]);
    const metrics = await (await fetch(`${bot().url}/metrics`)).text();
    expect(metrics).toMatch(/^skillrail_kept_alerts 1$/m);
  });

  test('a skill that heard the alert at the time does not run again', async () => {
    const other = `trigger: { type: webhook, cooldown: 0 }\n${REPORT}`;
    const { beginWith, hook, edit, started, runs } = await start(BY_WEBHOOK, { other });
    await beginWith(misspelt(BY_WEBHOOK));
    await hook('DiskFull');
    expect(await started()).toEqual(['other [FIRING:1] DiskFull ops']);
    await edit(good(BY_WEBHOOK));
    expect(await started()).toHaveLength(2);
    expect((await runs()).map(({ alert }) => alert.count)).toEqual([1, 1]);
  });

  test.each([
    ['a misspelt key', misspelt(IN_ALERTS)],
    ['a broken trigger', good(IN_ALERTS).replace('channel', 'chanel')],
  ])(
    'after %s, an alert in Slack is kept, not quoted, and answered in its thread',
    async (_what, yaml) => {
      const { beginWith, fire, told, edit, reply } = await start(IN_ALERTS);
      await beginWith(yaml);
      const alert = fire('DiskFull');
      expect(await told(`An alert in the channel ${alert.channel}`)).not.toContain('DiskFull');
      await edit(good(IN_ALERTS));
      await reply(alert, 'Looked into it');
    },
  );

  test('a resolve that is heard after a later firing leaves that firing kept', async () => {
    const { beginWith, bot, slack, quiet, edit, started } = await start(IN_ALERTS);
    await beginWith(misspelt(IN_ALERTS));
    const channel = slack.channel('alerts').id;
    const resolved = message('DiskFull', { channel, state: 'RESOLVED' });
    for (const event of [message('DiskFull', { channel }), resolved]) {
      await bot().app.alerts.receiveMessage(event);
      await quiet();
    }
    await edit(good(IN_ALERTS));
    expect(await started()).toEqual(['page [FIRING:1] DiskFull']);
  });

  test("a person's alert is kept, though a key of the trigger that names their role is misspelt", async () => {
    const trigger = "trigger: { type: slack_message, channel: '#alerts', from: [admin] }";
    const { beginWith, admin, told, edit, reply } = await start(trigger);
    await beginWith(good(trigger).replace('channel', 'chanel'));
    admin.say('The site is down', 'alerts');
    expect(await told('An alert in the channel')).toContain('may have been for /page');
    await edit(good(trigger));
    await reply(admin.messages('alerts')[0], 'Looked into it');
  });

  test('a schedule is reported though "trigger" is misspelt, and one that is no cron harms no other', async () => {
    const hour = (new Date().getUTCHours() + 2) % 24;
    const trigger = `trigger: [{ type: schedule, cron: soon }, { type: schedule, cron: "* * * * *", timezone: Mars }, { type: schedule, cron: '0 ${hour} * * *', timezone: UTC }]`;
    const { beginWith, quiet, clock, told } = await start();
    await beginWith(good(trigger).replace('trigger', 'triger'));
    await quiet();
    clock.jump(3 * HOUR);
    expect(await told('/page was due at')).toContain('run it yourself');
  });

  test('an alert from more than a day ago is not run, and the admins hear that', async () => {
    const { beginWith, hook, quiet, clock, edit, started, told } = await start();
    await beginWith(misspelt(BY_WEBHOOK));
    await hook('Old');
    await quiet();
    clock.jump(25 * HOUR);
    await hook('New');
    await quiet();
    await edit(good(BY_WEBHOOK));
    expect(await started()).toEqual(['page [FIRING:1] New ops']);
    await told('was not started for 1 kept alert');
  });

  test.each([
    ['run_once', 'It runs once when it is mended.', 1],
    ['skip', 'run it yourself', 0],
  ])('a scheduled time with missed: %s is reported', async (missed, words, runs) => {
    const hour = (new Date().getUTCHours() + 2) % 24;
    const daily = `trigger: { type: schedule, cron: '0 ${hour} * * *', timezone: UTC, missed: ${missed} }`;
    const { beginWith, quiet, clock, told, edit, started } = await start();
    await beginWith(misspelt(daily));
    await quiet();
    clock.jump(3 * HOUR);
    expect(await told('/page was due at')).toContain(words);
    await edit(good(daily));
    expect(await started()).toHaveLength(runs);
  });

  test('Slack, the command line, the API and MCP each give the first error, with its line', async () => {
    const { beginWith, slack, member, project, bot } = await start();
    await beginWith(misspelt(BY_WEBHOOK));
    await member.command('/page');
    expect(textOf(await slack.until(() => member.ephemerals()[0]))).toContain(TYPO);
    expect((await skillrail(project, 'run page --as U01MEMBER')).stderr).toContain(TYPO);

    const token = await sign({ sub: 'U01MEMBER' });
    const { body } = await call(`${bot().url}/api/runs`, { token, body: { skill: 'page' } });
    expect(body.cause).toContain(TYPO);

    const client = new Client({ name: 'test', version: '1' });
    const requestInit = { headers: { authorization: `Bearer ${token}` } };
    await client.connect(
      new StreamableHTTPClientTransport(new URL('/mcp', bot().url), { requestInit }),
    );
    onCleanup(() => client.close());
    expect((await client.callTool({ name: 'page' })).content[0].text).toContain(TYPO);
  });

  test('a guest with no role is not shown the error', async () => {
    const { beginWith, slack, other } = await start();
    slack.changeUser(other.id, { guest: true });
    await beginWith(misspelt(BY_WEBHOOK));
    await other.command('/page');
    expect(textOf(await slack.until(() => other.ephemerals()[0]))).toContain(
      '/page is withheld for an error.',
    );
  });
});
