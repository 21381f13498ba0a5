import { allow } from '../../support/fakes.js';
import { startPager } from '../../support/pager.js';
import { groupBody } from './read/groups.js';
import { setUp } from './setup.js';

export const MINUTE = 60_000;

export const fires = (alertname, severity = 'critical', groupBy = ['alertname']) =>
  groupBody(groupBy, [{ alertname, severity }]);
export const ends = (alertname, severity = 'critical', groupBy = ['alertname']) =>
  groupBody(groupBy, [{ alertname, severity, resolved: true }]);

/** A user's own skill that pages, and knows nothing of resolves. */
export async function startPaging({
  page = {},
  before = [],
  trigger = {},
  policies = [],
  limits = {},
  connector = {},
} = {}) {
  const pager = await startPager();
  const step = {
    id: 'page',
    action: 'pagerduty_create_incident',
    title: '{{context.trigger.title}}',
    severity: "{{context.trigger.severity | default('critical')}}",
    ...page,
  };
  const bot = await setUp({
    skills: {
      respond: {
        trigger: [
          { type: 'webhook', ...trigger },
          { type: 'slack_message', channel: '#alerts' },
        ],
        steps: [...before, step, { id: 'look', action: 'echo' }],
      },
    },
    policies: [allow('pagerduty_create_incident'), ...policies],
    config: {
      limits,
      connectors: {
        pagerduty: { routing_key: 'the-default-key', events_url: pager.url, ...connector },
      },
    },
  });
  return Object.assign(bot, {
    pager,
    /** The alerts' names, in the order in which they notified somebody. */
    paged: (): string[] => pager.incidents.map(({ summary }) => summary.split(' ')[1]),
    later(ms) {
      bot.clock.jump(ms);
      return bot.runs();
    },
  });
}
