import { allow, HOUR, jumpingClock, rule, spyModel, spyTool } from '../support/fakes.js';
import { cli, makeProject } from '../support/project.js';

const draft = {
  id: 'draft',
  action: 'ai_generate',
  prompt: 'Write.',
  max_tokens: 100,
  outputs: ['words'],
};
const publish = { id: 'publish', action: 'publish', value: '{{ words }}' };
const frame = { id: 'frame', action: 'render', template: '[{{ words }}]', outputs: ['framed'] };
const reviewed = (step, review: unknown = true) => ({ ...step, review });
const last = (run) => run.requests.at(-1);

/** The model's nth answer is "Draft n.", and costs ten cents. */
async function setUp(skill, { policies, answer }: { policies?; answer? } = {}) {
  const spy = spyModel(answer ?? ((_, n) => ({ text: `Draft ${n}.` })));
  const [tool, undo] = ['publish', 'undo'].map((name) => spyTool(name, { effect: 'write' }));
  const clock = jumpingClock();
  const project = makeProject({
    skills: { notes: Array.isArray(skill) ? { steps: skill } : skill },
    policies,
  });
  const open = () => project.open({ tools: [tool, undo], models: spy.models, clock });
  const app = await open();
  return {
    app,
    open,
    clock,
    project,
    published: tool.calls,
    undone: undo.calls,
    prompts: () => spy.requests.map(({ prompt }) => prompt),
    revise: (run, feedback, as = 'UMEMBER') => app.answer(run, as, 'revise', feedback),
    send: (run, as = 'UMEMBER') => app.answer(run, as, 'send'),
  };
}

describe('on a model step', () => {
  test('each revision gets the draft and all feedback, and what is sent is written unconfirmed', async () => {
    const { app, open, published, prompts, revise } = await setUp([reviewed(draft), publish]);
    const first = await app.run('notes');
    expect(first.status).toBe('waiting_approval');
    expect(last(first)).toMatchObject({
      kind: 'review',
      asked: ['UMEMBER'],
      arguments: { text: 'Draft 1.' },
    });

    const third = await revise(await revise(first, 'Shorter'), 'In French');
    expect(prompts()[2]).toMatch(/^Write\.[^]*Draft 2\.[^]*Shorter[^]*In French/);
    expect(last(third).review).toMatchObject({ round: 3, revisionsLeft: 1 });
    await expect(app.answer(first, 'UMEMBER', 'send')).rejects.toThrow('Answer the newest draft');
    expect(published).toEqual([]);

    await app.close();
    const restarted = await open();
    const done = await restarted.answer(third, 'UMEMBER', 'approve');
    expect(done).toMatchObject({ status: 'completed', outputs: { words: 'Draft 3.' } });
    expect(published).toEqual(['Draft 3.']);
    expect(prompts()).toHaveLength(3);

    const { steps } = await restarted.audit.show(done.id, cli('UADMIN1'));
    expect(
      steps.find(({ key }) => key === 'draft/review').policy_checks[0].decisions,
    ).toMatchObject([
      { round: 1, decision: 'revise', reason: 'Shorter' },
      { round: 2, decision: 'revise', reason: 'In French' },
      { round: 3, decision: 'send', user_id: 'UMEMBER' },
    ]);
  });

  test('rounds are bounded, feedback is required, and Discard is absorbed by nothing', async () => {
    const step = { ...reviewed(draft, { rounds: 1 }), on_error: 'continue', fallback: 'Plain.' };
    const { app, published, revise } = await setUp([step, publish]);
    const first = await app.run('notes');
    await expect(revise(first, ' ')).rejects.toThrow('needs feedback');
    const second = await revise(first, 'Shorter');
    await expect(revise(second, 'Again')).rejects.toThrow('cannot be revised');
    expect(await app.answer(second, 'UMEMBER', 'reject')).toMatchObject({
      status: 'rejected',
      error: { message: 'Draft #2 was discarded by UMEMBER.' },
    });
    expect(published).toEqual([]);
  });

  test.each([
    ['the budget', { max_cost_usd: 0.15 }, undefined, 'the run has $0.05 left', 1, 0],
    [
      'the model',
      {},
      (_, n) => ({ text: 'Draft 1.', ending: n > 1 ? 'cut_off' : 'finished' }),
      'cut off',
      2,
      3,
    ],
  ])(
    'when %s gives no revision, the same draft stays open and no fallback is used',
    async (_, constraints, answer, why, calls, revisionsLeft) => {
      const steps = [{ ...reviewed(draft), fallback: 'Plain.' }, publish];
      const { app, published, prompts, revise, send } = await setUp(
        { steps, constraints },
        { answer },
      );
      const second = await revise(await app.run('notes'), 'Shorter');
      expect(last(second)).toMatchObject({
        status: 'open',
        arguments: { text: 'Draft 1.' },
        review: { revisionsLeft, setback: expect.stringContaining(why) },
      });
      expect(await send(second)).toMatchObject({ status: 'completed', labels: [] });
      expect(published).toEqual(['Draft 1.']);
      expect(prompts()).toHaveLength(calls);
    },
  );

  test('a fallback that was shown is what is sent, though a model has been set up since', async () => {
    const { app, open, project, published, prompts } = await setUp([
      { ...reviewed(draft), fallback: 'Plain.' },
      publish,
    ]);
    await app.close();
    const bare = await project.open({ tools: [spyTool('publish', { effect: 'write' })] });
    const run = await bare.run('notes');
    await bare.close();
    expect((await (await open()).answer(run, 'UMEMBER', 'send')).labels).toEqual(['fallback']);
    expect(published).toEqual([last(run).arguments.text]);
    expect(published[0]).toContain('without a model');
    expect(prompts()).toEqual([]);
  });

  test('only the named role reviews, and silence expires the run', async () => {
    const { app, clock, published, send } = await setUp([
      reviewed(draft, { role: 'manager', expires_in: '1h' }),
      publish,
    ]);
    const run = await app.run('notes');
    expect(last(run).asked).toEqual(['UMANAGER']);
    for (const other of ['UMEMBER', 'UADMIN1'])
      await expect(send(run, other)).rejects.toThrow('for the role manager');
    clock.jump(HOUR);
    await expect(send(run, 'UMANAGER')).rejects.toThrow('expired');
    expect((await app.settle(run)).status).toBe('expired');
    expect(published).toEqual([]);
  });

  test('a structured answer, and each item of a for_each, is a draft of its own', async () => {
    const output_schema = { type: 'object', properties: { words: { type: 'string' } } };
    const { app, revise, send } = await setUp(
      [reviewed({ ...draft, output_schema, for_each: ['a', 'b'] })],
      {
        answer: (_, n) => ({ text: JSON.stringify({ words: `Draft ${n}.` }) }),
      },
    );
    const first = await app.run('notes');
    expect(last(first).arguments).toEqual({ answer: { words: 'Draft 1.' } });
    const done = await send(await revise(await send(first), 'Shorter'));
    expect(done.outputs).toEqual({ words: ['Draft 1.', 'Draft 3.'] });
  });

  test.each([
    ['{{ steps.draft.words }} {{ inputs.topic }}', 'completed'],
    ['{{ inputs.topic }}', 'waiting_approval'],
    ['{{ words }} {{ framed }}', 'waiting_approval'],
    ['{{ words }} {{ context.now }}', 'waiting_approval'],
    ['{{ steps | json }}', 'waiting_approval'],
  ])('after Send, a write of %s leaves the run %s', async (value, status) => {
    const inputs = [{ name: 'topic', type: 'string', default: 'sales' }];
    const { app, send } = await setUp({
      inputs,
      steps: [reviewed(draft), frame, { ...publish, value }],
    });
    const run = await send(await app.run('notes'));
    expect([run.status, last(run).kind]).toEqual([
      status,
      status === 'completed' ? 'review' : 'confirmation',
    ]);
  });
});

describe('on a write or a render step', () => {
  const shout = {
    id: 'shout',
    action: 'execute_code',
    language: 'javascript',
    code: 'return steps.frame.framed.toUpperCase()',
    outputs: ['loud'],
  };

  test('Revise redoes the model step and the steps between, and later steps and the reply see that', async () => {
    const after = {
      id: 'after',
      action: 'render',
      template: '{{ words }} {{ loud }}',
      outputs: ['echo'],
    };
    const { app, open, published, prompts, revise } = await setUp({
      outputs: ['framed', 'echo'],
      steps: [draft, frame, shout, reviewed({ ...publish, value: '{{ loud }}' }), after],
    });
    const first = await app.run('notes');
    expect(last(first).arguments).toEqual({ value: '[DRAFT 1.]', limit: 1 });
    const third = await revise(await revise(first, 'Shorter'), 'Kinder');
    expect(last(third).arguments.value).toBe('[DRAFT 3.]');
    expect(prompts()[2]).toMatch(/Draft 2\.[^]*Shorter[^]*Kinder/);

    await app.close();
    const restarted = await open();
    expect((await restarted.answer(third, 'UMEMBER', 'send')).reply).toEqual([
      { name: 'framed', value: '[Draft 3.]' },
      { name: 'echo', value: 'Draft 3. [DRAFT 3.]' },
    ]);
    expect(published).toEqual(['[DRAFT 3.]']);
    expect(prompts()).toHaveLength(3);
  });

  test('a revised text is sent on unconfirmed', async () => {
    const { app, published, revise, send } = await setUp([
      draft,
      reviewed(frame),
      { ...publish, value: '{{ framed }}' },
    ]);
    const second = await revise(await app.run('notes'), 'Shorter');
    expect(last(second).arguments).toEqual({ text: '[Draft 2.]' });
    expect((await send(second)).status).toBe('completed');
    expect(published).toEqual(['[Draft 2.]']);
  });

  test.each([
    ['no model is behind it', [draft, reviewed({ ...publish, value: 'Fixed' })], 0],
    ['its model step was already sent by a reviewer', [reviewed(draft), reviewed(publish)], 1],
  ])('there is no Revise when %s', async (_, steps, earlierReviews) => {
    const { app, revise, send } = await setUp(steps);
    const started = await app.run('notes');
    const run = earlierReviews ? await send(started) : started;
    expect(last(run)).toMatchObject({
      kind: 'review',
      step: 'publish',
      review: { revisionsLeft: 0 },
    });
    await expect(revise(run, 'Shorter')).rejects.toThrow('cannot be revised');
  });

  test('a revision that an earlier check would have stopped changes nothing', async () => {
    const guard = { id: 'guard', action: 'stop', if: "'2' in framed", message: 'No twos.' };
    const { app, published, revise, send } = await setUp([draft, frame, guard, reviewed(publish)]);
    const second = await revise(await app.run('notes'), 'Count up');
    expect(last(second).review.setback).toContain('No twos.');
    expect((await send(second)).outputs).toEqual({ words: 'Draft 1.', framed: '[Draft 1.]' });
    expect(published).toEqual(['Draft 1.']);
  });

  test.each([
    ['a policy', {}, [rule('no-twos', 'publish', 'DENY', "'2' in arguments.value")]],
    [
      "the skill's own policy",
      { policies: [{ name: 'no-twos', condition: "'2' in words", action: 'DENY', reason: 'No.' }] },
      undefined,
    ],
  ])('%s judges the revision anew', async (_, skill, policies) => {
    const { app, published, revise, send } = await setUp(
      { ...skill, steps: [draft, reviewed(publish)] },
      { policies },
    );
    const second = await revise(await app.run('notes'), 'Count up');
    expect((policies ? second : await send(second)).status).toBe('denied');
    expect(published).toEqual([]);
  });

  test.each([
    ['a policy', {}, [rule('four-eyes', 'publish', 'REQUIRE_APPROVAL')]],
    ['the step', { approval: { approver_role: 'admin' } }, [allow('publish')]],
  ])('Send, even by an admin, is not the approval that %s asks for', async (_, extra, policies) => {
    const step = reviewed({ ...publish, ...extra }, { role: 'admin' });
    const { app, published, revise, send } = await setUp([draft, step], { policies });
    const sent = await send(await revise(await app.run('notes'), 'Shorter', 'UADMIN1'), 'UADMIN1');
    expect(last(sent)).toMatchObject({
      kind: 'approval',
      status: 'open',
      arguments: { value: 'Draft 2.' },
    });
    await expect(send(sent, 'UADMIN2')).rejects.toThrow('cannot be answered that way');
    expect(published).toEqual([]);
    await app.answer(sent, 'UADMIN2');
    expect(published).toEqual(['Draft 2.']);
  });

  test('Send confirms the finally steps that it shows, but does not approve them', async () => {
    const skill = {
      steps: [draft, reviewed(publish)],
      finally: [{ id: 'undo', action: 'undo', value: 'all' }],
    };
    const plain = await setUp(skill);
    const run = await plain.app.run('notes');
    expect(last(run).cleanup).toMatchObject([{ step: 'undo' }]);
    expect((await plain.send(run)).status).toBe('completed');
    expect(plain.undone).toEqual(['all']);

    const strict = await setUp(skill, {
      policies: [rule('four-eyes', 'undo', 'REQUIRE_APPROVAL')],
    });
    expect(last(await strict.send(await strict.app.run('notes'))).kind).toBe('approval');
    expect(strict.published).toEqual([]);
  });
});

test.each([
  [{ steps: [reviewed({ id: 'pause', action: 'wait', for: 1 })] }, 'has a draft to review'],
  [{ steps: [draft], finally: [reviewed(publish)] }, 'cannot have a "review"'],
  [{ steps: [reviewed(draft, { round: 2 })] }, 'Did you mean "rounds"?'],
])('a review that cannot work is reported: %#', async (skill, words) => {
  await expect(setUp(skill)).rejects.toThrow(words);
});
