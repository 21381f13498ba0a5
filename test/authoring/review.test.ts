import { says, testSkill } from './support.js';

const steps = [
  { id: 'write', action: 'ai_generate', prompt: 'Write.', outputs: ['words'] },
  { id: 'post', action: 'slack_send_message', channel: '#news', text: '{{ words }}', review: true },
];

test('a case scripts the rounds of a review, and can check each draft', async () => {
  const revisedThenSent = (text) => ({
    answers: { write: [{ result: 'Long' }, { result: 'Short' }], post: {} },
    approvals: [
      { by: 'requester', decision: 'revise', feedback: 'Shorter' },
      { by: 'requester', decision: 'send', draft: { text } },
    ],
    expect: {
      calls: [
        'write',
        { arguments: { prompt: { $contains: ['Long', 'Shorter'] } } },
        { arguments: { text: 'Short' } },
      ],
    },
  });
  const discarded = {
    answers: { write: { result: 'Long' } },
    approvals: [{ by: 'requester', decision: 'discard' }],
    expect: { status: 'rejected', calls: ['write'] },
  };
  expect(
    await testSkill({ steps }, [revisedThenSent('Short'), revisedThenSent('Long'), discarded]),
  ).toEqual(['', says('approvals[1].draft.text\n- "Long"\n+ "Short"'), '']);
});
