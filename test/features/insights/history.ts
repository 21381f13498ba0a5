import { SkillrailError } from '../../../src/core/errors.js';
import { systemClock } from '../../../src/core/system.js';
import { eventually } from '../../support/cli.js';
import { fakeDirectory, hang, HOUR, spyTool } from '../../support/fakes.js';
import { cli, makeProject } from '../../support/project.js';

export const DAY = 24 * HOUR;
export const admin = { id: 'UADMIN1', via: 'slack' };

/** A clock that moves only when told to, so that every duration is exact. */
function stillClock(start) {
  let now = Date.parse(start);
  return {
    ...systemClock,
    now: () => now,
    monotonic: () => now,
    jump: (ms) => (now += ms),
    set: (time) => (now = new Date(time).getTime()),
  };
}

const ask = (id, rest = {}) => ({
  id,
  action: 'ai_generate',
  prompt: 'Hi',
  max_tokens: 300,
  ...rest,
});
const work = { id: 'work', action: 'work', value: '{{ inputs.ms }}' };
const ms = { name: 'ms', type: 'integer', default: 100 };

const skills = {
  write: {
    inputs: [ms],
    steps: [work, ask('draft', { retry: { attempts: 3, delay: 0 } })],
  },
  gated: {
    inputs: [ms],
    steps: [
      { ...work, approval: { expires_in: '2h' } },
      ask('big'),
      ask('small', { model: 'cheap' }),
    ],
  },
  plain: { inputs: [ms], steps: [work] },
  greedy: { constraints: { max_cost_usd: 0.01 }, steps: [ask('draft')] },
  idle: { steps: [{ id: 'say', action: 'render', template: 'Hello' }] },
};

/** A project in Seoul. Output costs a tenth of a cent a token, and a call reserves $0.30. */
export function makeTeam({ modelUrl, observe, onOpen } = {}) {
  const model = (id) => ({
    provider: 'openai',
    model: id,
    ...(modelUrl && { base_url: modelUrl }),
    price: { input: 0, output: 1000 },
  });
  const config = {
    timezone: 'Asia/Seoul',
    state: 'state.db',
    limits: { suggestion_cost_usd: 1 },
    roles: { admin: ['UADMIN1'], member: ['UMEMBER', 'UOTHER'] },
    models: { default: model('big'), cheap: model('small') },
  };
  const project = makeProject({ config, skills });
  const clock = stillClock('2025-03-01T10:00+09:00');

  /** What the next calls to a model do, before they go back to answering as usual. */
  const script = [];
  const modelNamed = (id) => ({
    id,
    price: async ({ outputTokens }) => outputTokens * 1000,
    complete: async () => ({
      text: 'An answer.',
      ending: 'finished',
      usage: { inputTokens: 1000, outputTokens: 10 },
      ...(await script.shift()?.()),
    }),
  });
  const tool = spyTool('work', {
    answer({ value }) {
      clock.jump(Math.abs(value));
      if (value < 0) throw new SkillrailError('failed', 'It broke.');
      return { value };
    },
  });
  const ports = {
    clock,
    observe,
    tools: [tool],
    models: new Map([
      ['default', modelNamed('big')],
      ['cheap', modelNamed('small')],
    ]),
    directory: fakeDirectory({ people: { UMEMBER: { name: '=Mina', email: 'mina@example.com' } } }),
  };
  async function open() {
    const app = await project.open(ports);
    onOpen?.(app);
    return app;
  }
  return { project, clock, script, open };
}

const throws = (details) => () =>
  Promise.reject(new SkillrailError('unavailable', 'Down.', details));

/** Four days of March 2025, with every way in which a run can spend, wait and end. */
export async function makeHistory(options) {
  const team = makeTeam(options);
  const { clock, script } = team;
  let app = await team.open();
  const expectRun = async (running, status) => {
    expect((await running).status).toBe(status);
    return running;
  };

  // 1 March: $0.01 with a cache write, $0.01 with a hit, then three tries for $0, $0.30 and $0.01.
  script.push(() => ({ usage: { inputTokens: 1000, outputTokens: 10, cacheWriteTokens: 800 } }));
  await expectRun(app.run('write'), 'completed');
  script.push(() => ({ usage: { inputTokens: 1000, outputTokens: 10, cacheReadTokens: 800 } }));
  await expectRun(app.run('write', { inputs: { ms: 200 } }), 'completed');
  script.push(throws(), throws({ uncertain: true }));
  await expectRun(app.run('write', { as: 'UOTHER', inputs: { ms: 300 } }), 'completed');
  // A refusal is billed, and an answer with no usage keeps its reservation.
  script.push(
    ...Array(3).fill(() => ({ ending: 'refused', usage: { inputTokens: 1000, outputTokens: 5 } })),
  );
  await expectRun(app.run('write', { inputs: { ms: 400 } }), 'failed');
  script.push(() => ({ usage: undefined }));
  await expectRun(app.run('write', { inputs: { ms: 500 } }), 'completed');
  await expectRun(app.run('write', { dryRun: true }), 'completed');
  await expectRun(app.run('plain', { dryRun: true, inputs: { ms: -1 } }), 'failed');

  // Asked before midnight and approved after it, with a restart between.
  clock.set('2025-03-01T23:30+09:00');
  const overnight = await expectRun(app.run('gated', { inputs: { ms: 600 } }), 'waiting_approval');
  await app.close();
  clock.jump(HOUR);
  app = await team.open();
  await expectRun(app.answer(overnight, 'UADMIN1'), 'completed');

  // 2 March: rejected after ten minutes, cancelled, and expired after two hours but noticed after five.
  const [rejected, cancelled, expired] = [
    await app.run('gated'),
    await app.run('gated'),
    await app.run('gated', { as: 'UOTHER' }),
  ];
  clock.jump(HOUR / 6);
  await expectRun(app.answer(rejected, 'UADMIN1', 'reject'), 'rejected');
  await expectRun(app.settle(await app.runs.cancel(cancelled.id, cli('UMEMBER'))), 'cancelled');
  clock.jump(5 * HOUR);
  await expectRun(app.settle(expired), 'expired');

  // 4 March: the bot goes down in a model call, whose reservation stays spent.
  clock.set('2025-03-04T08:00+09:00');
  await expectRun(app.run('plain', { inputs: { ms: -700 } }), 'failed');
  await expectRun(app.run('plain', { inputs: { ms: -800 } }), 'failed');
  await expectRun(app.run('greedy'), 'limit_exceeded');
  script.push(hang);
  const interrupted = await app.start('write', { inputs: { ms: 900 } });
  app.worker.serve();
  await eventually(() => script.length === 0);
  await app.close();
  clock.jump(HOUR);
  app = await team.open();
  await expectRun(app.settle(interrupted), 'completed');

  script.push(() => ({ text: '{"suggestions": []}' }));
  app.worker.serve();
  await app.suggestions.suggest({
    words: 'write something',
    actor: { id: 'UMEMBER', via: 'slack' },
    dedupeKey: 'asked',
  });
  await app.close();
  app = await team.open();
  await expectRun(app.run('gated'), 'waiting_approval');
  return { ...team, app };
}
