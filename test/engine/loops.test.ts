import { Type } from 'typebox';
import { replayRun } from '../../src/authoring/replay/index.js';
import { SkillrailError } from '../../src/core/errors.js';
import { eventually } from '../support/cli.js';
import {
  allow,
  hang,
  HOUR,
  jumpingClock,
  PAST_THE_LEASE,
  rule,
  spyTool,
} from '../support/fakes.js';
import { cli, makeProject } from '../support/project.js';

const ORDERS = ['A-1', 'A-2', 'A-3', 'A-4'];
const pay = { id: 'pay', action: 'pay', for_each: ORDERS, value: '{{ item }}', outputs: ['paid'] };
const carryOn = { ...pay, on_error: 'continue' };
const approved = { ...pay, approval: { approver_role: 'admin' } };
const note = { id: 'note', action: 'note', value: '{{ steps.pay.items }}' };

const refusing =
  (...orders) =>
  ({ value }) => {
    if (orders.includes(value)) throw new SkillrailError('not_found', 'No such order.');
    return { value: `paid ${value}` };
  };

/** `note` is a read that runs last, and is given the loop's items. */
async function setUp(steps, { answer = refusing(), policies = [], paying, ...skill }: any = {}) {
  const input = Type.Object({ value: Type.String({ pattern: '^A-' }) });
  const tools = [spyTool('pay', { effect: 'write', answer, input, ...paying }), spyTool('note')];
  const clock = jumpingClock();
  const project = makeProject({
    skills: { job: { steps: [steps].flat(), finally: [note], ...skill } },
    policies: [allow('pay'), ...policies],
  });
  const open = () => project.open({ tools, clock });
  const items = () => tools[1].calls.at(-1);
  return {
    app: await open(),
    open,
    clock,
    paid: tools[0].calls,
    items,
    statuses: () => items().map(({ status }) => status),
    replay: async ({ id }) => (await replayRun(project.loadConfig(), id, { tools })).document,
  };
}

describe('with on_error: continue', () => {
  test('every item is tried, and listed in order', async () => {
    const { app, paid, items, replay } = await setUp(carryOn, { answer: refusing('A-2') });
    const run = await app.run('job');

    expect([run.status, paid]).toEqual(['completed', ORDERS]);
    expect(run.outputs.paid).toEqual(['paid A-1', null, 'paid A-3', 'paid A-4']);
    expect(run.reply).toEqual([{ name: 'paid', value: run.outputs.paid }]);
    expect(items()).toEqual([
      { item: 'A-1', status: 'done', output: { paid: 'paid A-1' }, error: null },
      { item: 'A-2', status: 'failed', output: null, error: 'No such order.' },
      { item: 'A-3', status: 'done', output: { paid: 'paid A-3' }, error: null },
      { item: 'A-4', status: 'done', output: { paid: 'paid A-4' }, error: null },
    ]);
    expect(run.steps[0]).toMatchObject({ status: 'failed', fact: '3 of 4 done' });
    expect(await replay(run)).toMatchObject({ difference: null });
  });

  test.each([
    ['its arguments do not fit', { for_each: ['bad', 'A-2', 'worse', 'A-4'] }],
    [
      'its template fails',
      { for_each: [{}, { id: 'A-2' }, {}, { id: 'A-4' }], value: '{{ item.id | upper }}' },
    ],
  ])('an item fails alone when %s, and takes none of the budget', async (_, step) => {
    const constraints = { max_api_calls: 2 };
    const { app, paid, statuses } = await setUp({ ...carryOn, ...step }, { constraints });
    expect([(await app.run('job')).status, paid]).toEqual(['completed', ['A-2', 'A-4']]);
    expect(statuses()).toEqual(['failed', 'done', 'failed', 'done']);
  });

  test('a denial by the service is not absorbed', async () => {
    const answer = ({ value }) => {
      if (value === 'A-2') throw new SkillrailError('denied', 'Not yours.');
      return { value };
    };
    const { app, paid, statuses } = await setUp(carryOn, { answer });
    expect([(await app.run('job')).status, paid]).toEqual(['denied', ['A-1', 'A-2']]);
    expect(statuses()).toEqual(['done', 'failed', 'not_started', 'not_started']);
  });

  test("a skill's policy can read the items", async () => {
    const condition = 'steps.pay.items[1].status == "failed"';
    const clock = jumpingClock();
    const tools = [spyTool('pay', { answer: refusing('A-2') })];
    const job = { steps: [carryOn], policies: [{ name: 'all', condition, action: 'DENY' }] };
    const app = await makeProject({ skills: { job } }).open({ tools, clock });
    expect((await app.run('job')).error.message).toContain('Denied by the policy "all"');
  });

  test('a failed item is not tried again after a kill', async () => {
    let isStuck = true;
    const answer = (input) => (isStuck && input.value === 'A-3' ? hang() : refusing('A-2')(input));
    const paying = { recover: 'resend' };
    const { app, open, clock, paid, statuses } = await setUp(carryOn, { answer, paying });
    const run = await app.start('job');
    app.worker.serve();
    await eventually(() => paid.includes('A-3'));
    await app.close();

    isStuck = false;
    clock.jump(PAST_THE_LEASE);
    expect((await (await open()).settle(run)).status).toBe('completed');
    expect(paid).toEqual(['A-1', 'A-2', 'A-3', 'A-3', 'A-4']);
    expect(statuses()).toEqual(['done', 'failed', 'done', 'done']);
  });
});

test('an output named "items" keeps its name, and a skipped loop has no items', async () => {
  const named = await setUp({ ...carryOn, outputs: ['items'] }, { answer: refusing('A-2') });
  await named.app.run('job');
  expect(named.items()).toEqual(['paid A-1', null, 'paid A-3', 'paid A-4']);

  const skipped = await setUp({ ...pay, if: 'false' });
  await skipped.app.run('job');
  expect(skipped.items()).toEqual([]);
});

test('a bot that is stopped lets go of a loop between two items', async () => {
  let stopping = Promise.resolve();
  function answer({ value }) {
    if (value === 'A-2') stopping = app.worker.stop(HOUR);
    return { value };
  }
  const { app, open, paid } = await setUp(pay, { answer });
  const run = await app.run('job');
  await stopping;
  expect([run.status, paid]).toEqual(['queued', ['A-1', 'A-2']]);
  expect([(await (await open()).settle(run)).status, paid]).toEqual(['completed', ORDERS]);
});

test('a wake reads nothing of the items that are finished', async () => {
  const list = Array.from({ length: 30 }, (_, n) => `A-${n}`);
  const { app, paid } = await setUp({ ...approved, for_each: list });
  const reads = [];
  const { blobs } = app.store;
  const bytes = blobs.bytes.bind(blobs);
  let run = await app.run('job');
  while (paid.length < list.length - 1) {
    await app.runs.decide(run.requests.at(-1).id, cli('UADMIN1'), { choice: 'approve' });
    let count = 0;
    blobs.bytes = (hash) => (count++, bytes(hash));
    await app.worker.settle(run.id);
    reads.push(count);
    run = await app.runs.view(run.id);
  }
  expect(reads.at(-1)).toBe(reads[1]);
});

describe('a loop that stops says which items were written', () => {
  const TWO = '2 of 4 done. Written: items 1 (A-1) and 2 (A-2).';

  test('at a failure', async () => {
    const { app, statuses } = await setUp(pay, { answer: refusing('A-3') });
    const { status, error, outputs } = await app.run('job');
    expect([status, error.message]).toEqual(['failed', `Item 3 (A-3): No such order. ${TWO}`]);
    expect(statuses()).toEqual(['done', 'done', 'failed', 'not_started']);
    expect(outputs.paid).toEqual(['paid A-1', 'paid A-2', null, null]);
  });

  test.each([
    ['rejected', 'failed', (app, run) => app.answer(run, 'UADMIN1', 'reject', 'Too much')],
    ['expired', 'failed', (app, run, clock) => (clock.jump(73 * HOUR), app.settle(run))],
    [
      'cancelled',
      'not_started',
      async (app, run) => app.settle(await app.runs.cancel(run.id, cli('UMEMBER'))),
    ],
  ])('when it is %s after a restart', async (ending, third, stop) => {
    const { app, open, clock, statuses } = await setUp({ ...approved, on_error: 'continue' });
    const run = await app.answer(await app.answer(await app.run('job'), 'UADMIN1'), 'UADMIN1');
    await app.close();

    const { status, error } = await stop(await open(), run, clock);
    expect([status, error.message.slice(-TWO.length)]).toEqual([ending, TWO]);
    expect(statuses()).toEqual(['done', 'done', third, 'not_started']);
  });

  test('at the time limit', async () => {
    let jump;
    const answer = ({ value }) => (value === 'A-2' && jump(HOUR), { value });
    const { app, clock, statuses } = await setUp(carryOn, { answer });
    ({ jump } = clock);
    const { status, error } = await app.run('job');
    expect([status, error.message]).toEqual(['limit_exceeded', `The run used up its 5m. ${TWO}`]);
    expect(statuses()).toEqual(['done', 'done', 'not_started', 'not_started']);
  });

  test('and which are in doubt', async () => {
    const answer = ({ value }) => (value === 'A-3' ? Promise.reject(new Error('Lost')) : { value });
    const { app, items } = await setUp(carryOn, { answer });
    const run = await app.run('job');
    expect(run.status).toBe('needs_attention');

    const { error } = await app.settle(await app.runs.cancel(run.id, cli('UMEMBER')));
    expect(error.message).toContain(`${TWO} In doubt, so check before repeating: item 3 (A-3).`);
    expect(items()[2]).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('may have happened'),
    });
  });

  test('and which had failed before a cancel', async () => {
    const answer = (input) =>
      input.value === 'A-3' ? Promise.reject(new Error('Lost')) : refusing('A-2')(input);
    const { app } = await setUp(carryOn, { answer });
    const { error } = await app.settle(
      await app.runs.cancel((await app.run('job')).id, cli('UMEMBER')),
    );
    expect(error.message).toContain(
      '1 of 4 done. Failed before that: item 2 (A-2). Written: item 1',
    );
  });

  test('by their positions, when they are many', async () => {
    const list = Array.from({ length: 20 }, (_, n) => `A-${n + 1}`);
    const answer = refusing('A-2', 'A-5');
    const { app } = await setUp({ ...carryOn, for_each: list }, { answer });
    expect((await app.run('job')).steps[0].error.message).toBe(
      'Item 2 (A-2): No such order. Also failed: item 5 (A-5). 18 of 20 done. Written: items 1, 3, 4 and 6 to 20.',
    );
  });
});

test('a loop in "finally" undoes the rest when one item fails', async () => {
  const undo = { ...pay, id: 'undo', outputs: [] };
  const options = { answer: refusing('A-2'), finally: [undo] };
  const { app, paid } = await setUp({ id: 'pay', action: 'pay', value: 'A-0' }, options);
  expect([(await app.run('job')).status, paid]).toEqual(['needs_attention', ['A-0', ...ORDERS]]);
});

describe('nothing is written when a later item', () => {
  const third = 'arguments.value == "A-3"';
  const unmeetable = rule('big', 'pay', 'REQUIRE_APPROVAL', third, { approver_role: 'member' });

  test.each([
    [
      'is denied',
      carryOn,
      { policies: [rule('no', 'pay', 'DENY', third)] },
      'denied',
      'policy "no"',
    ],
    ['has no approver', carryOn, { policies: [unmeetable] }, 'no_approver', '"big" needs'],
    [
      'is past the budget',
      carryOn,
      { constraints: { max_api_calls: 2 } },
      'limit_exceeded',
      'too few',
    ],
    ['does not fit', { ...pay, for_each: ['A-1', 'A-2', 'B-3'] }, {}, 'invalid_input', 'value'],
    [
      'would be denied after an approval',
      approved,
      { policies: [rule('no', 'pay', 'DENY', third)] },
      'denied',
      'policy "no"',
    ],
  ])('%s', async (_, step, options, code, cause) => {
    const { app, paid, statuses, replay } = await setUp(step, options);
    const run = await app.run('job');
    expect([run.error.code, paid, run.requests]).toEqual([code, [], []]);
    expect(run.error.message).toMatch(/^Item 3 \(.-3\): .* No item was written\.$/);
    expect(run.error.message).toContain(cause);
    expect(statuses().slice(0, 3)).toEqual([
      'not_started',
      'not_started',
      code === 'limit_exceeded' ? 'not_started' : 'failed',
    ]);
    expect(run.outputs.paid).toBeNull();
    expect(await replay(run)).toMatchObject({ difference: null });
  });

  test('would write the mark of a secret that was not kept', async () => {
    const inputs = [{ name: 'orders', type: 'list' }];
    const { app, paid } = await setUp({ ...carryOn, for_each: 'inputs.orders' }, { inputs });
    const orders = ['A-1', `A-2 ${['ghp', 'a1B2'.repeat(9)].join('_')}`];
    const { status, error } = await app.run('job', { inputs: { orders } });
    expect([status, paid]).toEqual(['denied', []]);
    expect(error.message).toMatch(/^Item 2 .* looks like a secret/);
  });
});

test('a loop of SQL writes that stopped early replays the same', async () => {
  const step = {
    id: 'close',
    action: 'database_update',
    for_each: [1, 2, 3],
    database: 'production',
    table: 'orders',
    set: { open: 0 },
    where: 'id = {{ item }}',
    limit: 1,
    approval: { approver_role: 'admin' },
  };
  const project = makeProject({
    skills: { job: { steps: [step] } },
    policies: [rule('updates', 'database_update', 'DENY', 'sql.kind != "update"')],
    sql: 'CREATE TABLE orders (id, open)',
  });
  const app = await project.open();
  const run = await app.answer(await app.run('job'), 'UADMIN1', 'reject', 'No');
  const { document } = await replayRun(project.loadConfig(), run.id);
  expect([run.status, document.difference]).toEqual(['rejected', null]);
});

test('a later item that needs approval does not hold up those before it', async () => {
  const policies = [rule('big', 'pay', 'REQUIRE_APPROVAL', 'arguments.value == "A-3"')];
  const { app, paid } = await setUp(pay, { policies });
  const run = await app.run('job');
  expect([run.status, paid]).toEqual(['waiting_approval', ['A-1', 'A-2']]);
  expect([(await app.answer(run, 'UADMIN1')).status, paid]).toEqual(['completed', ORDERS]);
});
