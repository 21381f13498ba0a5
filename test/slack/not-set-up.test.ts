import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { startWorkspace } from './workspace.js';

const lookup = `id: logs, action: loki_query, query: '{app="shop"}'`;
const done = '{ id: say, action: render, template: Done, outputs: [text] }';
const skills = {
  strict: `steps: [{ ${lookup} }, ${done}]`,
  lenient: `steps: [{ ${lookup}, on_error: continue }, ${done}]`,
};

test('the menu says which settings each skill lacks', async () => {
  const { member } = await startWorkspace({ skills });
  await member.command('/skillrail');
  const menu = textOf(member.ephemerals()[0]);
  expect(menu).toMatch(/strict skill\n.*Not set up: it needs connectors\.loki\./);
  expect(menu).toMatch(/lenient skill\n.*Some steps need connectors\.loki\./);
});

test('a skill that would fail halfway is refused before a run exists', async () => {
  const { slack, member, runs } = await startWorkspace({ skills });
  await member.command('/strict');
  const answer = await slack.until(() => member.ephemerals()[0]);
  expect(textOf(answer)).toMatch(/is not set up, so nothing was run.*connectors\.loki/s);
  expect(await runs()).toEqual([]);
});

test('one that can do without still runs', async () => {
  const { member, ended } = await startWorkspace({ skills });
  await member.command('/lenient');
  expect((await ended(member)).text).toContain('Done');
});

test('with the settings, nothing is marked', async () => {
  const config = { connectors: { loki: { url: 'http://127.0.0.1:1' } } };
  const { member } = await startWorkspace({ skills, config });
  await member.command('/skillrail');
  expect(textOf(member.ephemerals()[0])).toContain('/strict');
  expect(textOf(member.ephemerals()[0])).not.toContain('connectors.loki');
});
