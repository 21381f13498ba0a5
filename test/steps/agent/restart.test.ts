import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { eventually, launch, skillrail } from '../../support/cli.js';
import { makeProject, onCleanup } from '../../support/project.js';
import { probe, scout } from './support.js';

const asksFor = (query) => ({
  tool_calls: [
    { id: 'a', type: 'function', function: { name: 'file_delete', arguments: '{}' } },
    {
      id: 'b',
      type: 'function',
      function: { name: 'prometheus_query', arguments: JSON.stringify({ query }) },
    },
  ],
});
const turns = [
  asksFor('up{ip="<IP_1>"}'),
  asksFor('up{ip="<IP_2>"}'),
  { content: '<IP_2> is down.' },
];

/** A model and a Prometheus in one, which never answers its nth request. */
async function world(hangsAt) {
  const seen = [];
  const reply = async (request, response) => {
    const body = await text(request);
    const isModel = request.url.includes('/chat/');
    const asked = isModel ? JSON.parse(body).messages : decodeURIComponent(request.url + body);
    const turn = isModel && asked.filter(({ role }) => role === 'assistant').length;
    seen.push({ name: isModel ? `turn${turn + 1}` : /10\.0\.0\.\d/.exec(asked)[0], asked });
    if (seen.length === hangsAt) return;
    const result = [{ metric: { peer: '10.0.0.2' }, value: [0, '1'] }];
    const answer = isModel
      ? { choices: [{ message: turns[turn] }], usage: { prompt_tokens: 9, completion_tokens: 1 } }
      : { status: 'success', data: { resultType: 'vector', result } };
    response.setHeader('content-type', 'application/json').end(JSON.stringify(answer));
  };
  const server = createServer((...exchange) => void reply(...exchange)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onCleanup(() => server.close().closeAllConnections());
  return { seen, url: `http://127.0.0.1:${server.address().port}` };
}

test.each([
  ['a turn', 3, ['turn1', '10.0.0.1', 'turn2', 'turn2', '10.0.0.2', 'turn3']],
  ['a tool call', 4, ['turn1', '10.0.0.1', 'turn2', '10.0.0.2', '10.0.0.2', 'turn3']],
])(
  'kill -9 during %s repeats only that call',
  async (_, hangsAt, expected) => {
    const { seen, url } = await world(hangsAt);
    const tools = [{ name: 'prometheus_query', model_writes: ['query'] }];
    const price = { input: 1, output: 1 };
    const project = makeProject({
      config: {
        models: { default: { provider: 'openai', model: 'local', base_url: url, price } },
        connectors: { prometheus: { url } },
      },
      skills: { dig: { steps: [{ ...probe, prompt: 'Start from 10.0.0.1.' }] } },
      files: { 'skills/_agents/scout.yaml': { ...scout, tools } },
    });

    const first = launch(project, ['run', 'dig', '--as', 'UMEMBER']);
    await eventually(() => seen.length === hangsAt);
    await first.kill();
    const [{ run_id: id }] = (await skillrail(project, 'runs list --json')).json;
    const { json: run } = await skillrail(project, `runs resume ${id} --json`);

    expect(run).toMatchObject({ status: 'completed', outputs: { summary: '10.0.0.2 is down.' } });
    expect(seen.map(({ name }) => name)).toEqual(expected);
    const conversations = seen.map(({ asked }) => asked).filter(Array.isArray);
    for (const earlier of conversations)
      expect(conversations.at(-1).slice(0, earlier.length)).toEqual(earlier);
    const { json: audit } = await skillrail(project, `audit show ${id} --json`);
    expect(audit.steps.filter(({ result }) => result.status === 'refused')).toHaveLength(2);
  },
  90_000,
);
