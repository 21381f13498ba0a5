import { skillrail } from '../support/cli.js';
import { makeProject } from '../support/project.js';
import { startWriter } from '../support/writer.js';

test('a draft is revised, sent and discarded from the command line, and audited', async () => {
  const { models } = await startWriter({ 'the news': 'First words', Shorter: 'Second words' });
  const write = {
    id: 'write',
    action: 'ai_generate',
    prompt: 'Write the news.',
    outputs: ['words'],
    review: true,
  };
  const project = makeProject({ config: { models }, skills: { news: { steps: [write] } } });

  const started = await skillrail(project, 'run news --as UMEMBER');
  expect(started).toMatchObject({ code: 4, stdout: expect.stringContaining('First words') });
  expect(started.stdout).toContain('approvals revise 1 --as UMEMBER --feedback');
  const revised = await skillrail(
    project,
    'approvals revise 1 --as UMEMBER --feedback Shorter --json',
  );
  expect(revised).toMatchObject({ code: 4, json: { approval_id: '2' } });
  const sent = await skillrail(project, 'approvals send 2 --as UMEMBER --json');
  expect(sent).toMatchObject({ code: 0, json: { outputs: { words: 'Second words' } } });
  expect((await skillrail(project, `audit show ${sent.json.run_id}`)).stdout).toMatch(
    /Round 1: Revision asked for by UMEMBER .*: Shorter\s+Round 2: Send chosen by UMEMBER/,
  );

  await skillrail(project, 'run news --as UMEMBER');
  const discarded = await skillrail(project, 'approvals discard 3 --as UMEMBER --json');
  expect(discarded).toMatchObject({ code: 3, json: { status: 'rejected' } });
}, 120_000);
