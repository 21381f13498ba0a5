import { fires } from '../features/alerts/paging.js';
import { HOUR, jumpingClock } from '../support/fakes.js';
import { startPager } from '../support/pager.js';
import { shippedProject } from '../support/shipped.js';

test('the first response notifies once, and tells #incidents once, of an outage that repeats by webhook', async () => {
  const pager = await startPager();
  const pagerduty = { routing_key: 'a-routing-key', events_url: pager.url };
  const clock = jumpingClock();
  const posts = [];
  const chat = () => ({
    send: async (_run, _key, post) => (posts.push(post), { channel: 'C1', id: '1.1', sent: true }),
  });
  const app = await shippedProject({ connectors: { pagerduty } }).open({ clock, chat });
  const statuses = [];
  for (let repeat = 0; repeat < 2; repeat++) {
    await app.alerts.receiveWebhook(fires('Down'));
    await app.loops.run('alerts', 'schedules');
    const [run] = await app.runs.list({ limit: 1 });
    statuses.push((await app.settle(run)).status);
    clock.jump(4 * HOUR);
  }
  expect([statuses, pager.events.length]).toEqual([['completed', 'completed'], 2]);
  expect(pager.states()).toEqual(['open']);
  expect(posts.map(({ channel }) => channel)).toEqual(['#incidents']);
});
