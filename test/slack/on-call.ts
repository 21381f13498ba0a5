import { textOf, type Message } from '../../src/authoring/playground/stand-in/index.js';
import { eventually } from '../support/cli.js';
import { startWorkspace } from './workspace.js';

export const IN_ALERTS = "trigger: { type: slack_message, channel: '#alerts' }";
export const REPORT = `steps: [{ id: say, action: render, template: 'Looked into it', outputs: [text] }]`;

/** As Alertmanager's default template posts it. */
export function alertPost(title: string, state = 'FIRING:1') {
  const title_link = 'http://alertmanager.example/#/alerts?receiver=slack';
  const attachments = [{ title: `[${state}] ${title}`, title_link }];
  return { botId: 'B01ALERTS', username: 'Alertmanager', attachments };
}

/** A workspace with a skill that listens in #alerts. */
export async function startOnCall(options = {}) {
  const workspace = await startWorkspace({
    skills: { respond: `${IN_ALERTS}\n${REPORT}` },
    ...options,
  });
  const { slack, member } = workspace;
  return {
    ...workspace,
    fire: (title: string) => slack.postAsBot('alerts', alertPost(title)),
    resolve: (title: string) => slack.postAsBot('alerts', alertPost(title, 'RESOLVED')),
    /** The first reply under a message that has these words, once there is one. */
    reply: (parent: Message, words: string) =>
      slack.until(() => member.thread(parent).find((it) => textOf(it).includes(words)), 40_000),
    warned: (words: string) =>
      eventually(() => workspace.warnings.find((it) => it.includes(words))),
  };
}
