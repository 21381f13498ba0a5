import { loadCatalog } from '../../src/app/catalog.js';
import { loadToolSpecs } from '../../src/app/tools.js';
import { sampleAnswers } from '../../src/authoring/skill-tests/sample-answers.js';
import { allow, spyTool } from '../support/fakes.js';
import { makeProject } from '../support/project.js';

const look = { id: 'look', action: 'look', outputs: ['value'] };
const send = (id) => ({ id, action: 'send', value: id });

async function run(skill, answers = {}) {
  const real = spyTool('send', { effect: 'write' });
  const tools = [spyTool('look', { needs: 'connectors.look' }), real];
  const usual = { name: 'usual', answers: { look: { result: { value: 1 } }, ...answers } };
  const project = makeProject({
    skills: { job: skill },
    policies: [allow('send')],
    files: { 'skills/job/tests.yaml': { tests: [{ ...usual, expect: { status: 'completed' } }] } },
  });
  const config = project.loadConfig();
  const specs = [...(await loadToolSpecs(config)), ...tools];
  const intercept = sampleAnswers(config, loadCatalog(config, specs), specs);
  const ended = await (await project.open({ tools, intercept })).run('job');
  return { ...ended, sent: real.calls };
}

test('a write that follows sample data is answered from the tests too', async () => {
  const steps = [send('before'), look, send('after')];
  const { status, sent } = await run({ steps }, { after: { result: { value: 2 } } });
  expect([status, sent]).toEqual(['completed', ['before']]);
});

test('with no answer it is refused, and the cleanup still goes out', async () => {
  const steps = [send('grant'), look, send('after')];
  const { status, error, sent } = await run({ steps, finally: [send('revoke')] });
  expect([status, sent]).toEqual(['denied', ['grant', 'revoke']]);
  expect(error.message).toContain('this run has sample data');
});
