import { textOf } from '../../../../src/authoring/playground/stand-in/index.js';
import { alertPost, REPORT, startOnCall } from '../../../slack/on-call.js';
import { eventually, skillrail } from '../../../support/cli.js';
import { spyTool } from '../../../support/fakes.js';

const alerts = {
  levels: { staging: 'L3' },
  automatic: { classes: ['CrashLoop'], skills: ['restart'], namespaces: ['apps'] },
};

async function start(...froms) {
  const triggers = froms.map((from) => ({
    type: 'slack_message',
    channel: '#alerts',
    pattern: String.raw`(?P<class>CrashLoop) in (?P<env>\w+)`,
    from,
  }));
  const respond = `trigger: ${JSON.stringify(triggers)}\n${REPORT}
follow_ups: [{ skill: restart, inputs: { namespace: apps } }]`;
  const restart = 'inputs: [{ name: namespace }]\nsteps: [{ id: act, action: fix }]';
  const fix = spyTool('fix', { effect: 'write' });
  const skills = { respond, restart };
  const workspace = await startOnCall({ skills, tools: [fix], config: { alerts } });
  const post = (botId) =>
    workspace.slack.postAsBot('alerts', { ...alertPost('CrashLoop in staging'), botId });
  return { ...workspace, fix, post };
}

test.each([[[undefined]], [[['bots']]], [[['bots', 'B01ALERTS']]]])(
  'with from %j, a bot that borrows the display name gets no automatic fix, and the thread says why',
  async (froms) => {
    const { post, reply, fix, bot, runs } = await start(...froms);
    expect(textOf(await reply(post('B01STRANGER'), 'Looked into it'))).toContain(
      '/restart was not run automatically: the alert is from B01STRANGER',
    );
    await bot().app.loops.run('alerts', 'schedules');
    expect(await runs()).toHaveLength(1);
    expect(fix.calls).toEqual([]);
  },
);

test.each([[[['B01ALERTS']]], [[['bots', 'B01ALERTS']]], [[['bots'], ['B01ALERTS']]]])(
  'with from %j, the named bot gets its automatic fix',
  async (froms) => {
    const { post, reply, fix } = await start(...froms);
    expect(textOf(await reply(post('B01ALERTS'), 'Looked into it'))).not.toContain('not run');
    await eventually(() => fix.calls.length === 1);
  },
);

test('"everyone" names nobody', async () => {
  const { member, reply } = await start(['everyone']);
  member.say('CrashLoop in staging', 'alerts');
  expect(textOf(await reply(member.messages('alerts')[0], 'Looked into it'))).toContain(
    'not run automatically: the alert is from U01MEMBER',
  );
});

test.each([
  [undefined, 'names no sender, so its alerts never run /restart automatically'],
  [['Alertmanager'], 'any webhook can take a display name'],
])('validate warns of from: %j', async (from, warning) => {
  const { project } = await start(from);
  expect((await skillrail(project, 'validate')).stdout).toContain(warning);
});
