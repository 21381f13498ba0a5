import type { RunHooks } from '../../gateway/run-hooks.js';
import { addToInbox } from './store/inbox.js';
import { ALERT_RESOLVED, openPage } from './store/pages.js';

/** Records each page with its call, and queues a finished run's follow-ups for automatic fixes. */
export const alertHooks: RunHooks = {
  onCallStart: ({ journal }, call, { page }) =>
    page && {
      async apply(db, { clock }) {
        const opened = await openPage(db, journal.state.id, call, page, clock.now());
        return opened === 'resolved' ? { skip: ALERT_RESOLVED } : { fields: opened };
      },
    },
  onRunEnd({ journal }, { hasFollowUps }) {
    const { id, requested } = journal.state;
    if (!hasFollowUps || requested.via !== 'trigger' || requested.parent) return undefined;
    return {
      async apply(db, { clock }) {
        await addToInbox(db, `response:${id}`, { kind: 'response', run: id }, clock.now());
      },
      committed: ({ signals }) => signals.emit('arrival'),
    };
  },
};
