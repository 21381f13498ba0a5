import type { Feature } from '../feature.js';
import { Alerts } from './alerts.js';
import { addTrigger } from './commands.js';
import { alertHooks } from './hooks.js';
import { Inbox } from './store/inbox.js';
import { KeptAlerts } from './store/kept-alerts.js';
import { Storms } from './store/storms.js';

/** Starts skills on alerts from Slack channels and webhooks, and follows each alert until it resolves. */
export const alerts: Feature<Alerts> = {
  create: (parts) => new Alerts(parts),
  hooks: () => alertHooks,
  loop: { everyMs: 1000, wakeOn: 'arrival', run: (api) => api.work() },
  gauges: ({ context }) => [
    {
      name: 'waiting_alerts',
      help: 'Alerts that are stored and not acted on.',
      read: () => new Inbox(context).count(),
    },
    {
      name: 'kept_alerts',
      help: 'Alerts that wait for a withheld skill.',
      read: () => new KeptAlerts(context).count(),
    },
  ],
  routes: async (api, parts) => (await import('./webhooks.js')).webhookRoutes(api, parts),
  async slack(api, { cursors }) {
    const { AlertListener } = await import('./slack/listener.js');
    return { watchChannels: (context) => new AlertListener({ ...context, alerts: api, cursors }) };
  },
  async deliver({ store }, context) {
    const { deliverStorms } = await import('./slack/storms.js');
    await deliverStorms({ ...context, storms: new Storms(store.context) });
  },
  commands: addTrigger,
};
