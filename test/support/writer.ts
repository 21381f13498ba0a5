import { LLMock } from '@copilotkit/aimock';
import { onCleanup } from './project.js';

/** A model on loopback. It gives the answer of the last entry whose key is in the prompt. */
export async function startWriter(answers: Record<string, string>) {
  const mock = new LLMock({ host: '127.0.0.1', port: 0 });
  for (const [words, content] of Object.entries(answers).reverse())
    mock.onMessage(words, { content });
  await mock.start();
  onCleanup(() => mock.stop());
  const model = {
    provider: 'openai',
    model: 'writer',
    api_key: 'not-needed',
    base_url: `${mock.url}/v1`,
    price: { input: 1, output: 1 },
  };
  return {
    url: mock.url,
    models: { default: model },
    prompts: () => mock.getRequests().map(({ body }) => JSON.stringify(body.messages)),
  };
}
