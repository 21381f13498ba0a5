import { readFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { eventually, root, skillrail } from '../support/cli.js';
import { makeProject } from '../support/project.js';
import { serve, startChain } from './alert-chain.js';

const token = 'a-token-for-the-webhooks';
const rule = { alert: 'HighErrorRate', expr: 'errors > 10', labels: { severity: 'page' } };

const triage = {
  inputs: [{ name: 'service', type: 'string', required: true }],
  steps: [
    {
      id: 'look',
      action: 'prometheus_query',
      query: 'errors{service="{{inputs.service}}"}',
      outputs: ['value'],
    },
    { id: 'say', action: 'render', template: '{{inputs.service}} has {{value}} errors' },
  ],
};

/** With a service for Prometheus to scrape, whose error count the test sets. */
async function startTriage(trigger, alertmanagerConfig) {
  const project = makeProject({ skills: { triage: { ...triage, trigger } }, files: { token } });
  const service = { errors: 0 };
  const address = await serve((_request, response) =>
    response.end(`errors{service="basket-api"} ${service.errors}\nerrors{service="idle"} 1\n`),
  );
  const slack = await startChain(project, {
    rules: [rule],
    scrape: { job_name: 'shop', static_configs: [{ targets: [address] }] },
    botConfig: (url) => ({ http: { webhook_token: token }, connectors: { prometheus: { url } } }),
    alertmanagerConfig,
  });
  return { project, service, slack };
}

/** Breaks the service and mends it. Gives the message whose thread tells of both. */
async function expectOneRunAndItsResolve({ project, service, slack }) {
  const member = slack.as('UMEMBER');
  const threadWith = (words) =>
    eventually(() =>
      member
        .messages('alerts')
        .find((first) => member.thread(first).some((reply) => textOf(reply).includes(words))),
    );
  service.errors = 42;
  const first = await threadWith('basket-api has 42 errors');
  service.errors = 0;
  expect((await threadWith('The alert is resolved')).ts).toBe(first.ts);
  expect((await skillrail(project, 'runs list --json')).json).toMatchObject([
    { requester: 'trigger', status: 'completed', outputs: { value: 42 }, labels: [] },
  ]);
  return first;
}

test("a rule fires and resolves by webhook, with the manual's receiver", async () => {
  const trigger = {
    type: 'webhook',
    channel: '#alerts',
    match: { source: 'alertmanager', severity: 'page' },
    inputs: { service: '{{context.trigger.labels.service}}' },
  };
  const chain = await startTriage(trigger, ({ project, url }) => {
    const [example] = /^route:.*?(?=```)/ms.exec(
      readFileSync(`${root}docs/guides/page-from-alertmanager.md`, 'utf8'),
    );
    return load(
      example
        .replace('http://127.0.0.1:3000', url)
        .replace('/etc/alertmanager/skillrail-token', project.path('token')),
    );
  });
  const first = await expectOneRunAndItsResolve(chain);
  expect(first.bot_id).toBe(chain.slack.botId);
  expect(textOf(first)).toContain('HighErrorRate');
}, 120_000);

test("a rule fires and resolves by Alertmanager's Slack receiver", async () => {
  const trigger = {
    type: 'slack_message',
    channel: '#alerts',
    from: ['BALERTS'],
    pattern: 'HighErrorRate (?P<service>[\\w-]+)',
  };
  const chain = await startTriage(trigger, ({ slack }) => {
    const api_url = slack.addIncomingWebhook('alerts', 'BALERTS');
    return {
      route: { receiver: 'slack', group_by: ['alertname', 'service'] },
      receivers: [{ name: 'slack', slack_configs: [{ api_url, send_resolved: true }] }],
    };
  });
  expect(await expectOneRunAndItsResolve(chain)).toMatchObject({
    bot_id: 'BALERTS',
    text: '',
    attachments: [{ title: expect.stringMatching(/^\[FIRING:1\] HighErrorRate basket-api/) }],
  });
}, 120_000);
