import { setImmediate as tick } from 'node:timers/promises';
import { WebAPIRateLimitedError } from '@slack/web-api';
import { Pacer } from '../../src/slack/delivery/pacer.js';

/** Time that passes only when everything is asleep. */
function virtualTime() {
  let now = 0;
  const sleepers: { at: number; wake: () => void }[] = [];
  const clock = {
    now: () => now,
    monotonic: () => now,
    sleep: (ms: number) => new Promise<void>((wake) => void sleepers.push({ at: now + ms, wake })),
  };
  async function finish<T>(work: Promise<T>[]): Promise<T[]> {
    for (await tick(); sleepers.length > 0; await tick()) {
      const next = sleepers.sort((a, b) => a.at - b.at).shift()!;
      now = next.at;
      next.wake();
    }
    return Promise.all(work);
  }
  const stamp = async () => now;
  return { pacer: new Pacer(clock, new AbortController().signal), finish, stamp, clock };
}

test('after a burst, a channel gets one post a second, and holds up no other', async () => {
  const { pacer, finish, stamp } = virtualTime();
  const post = (channel: string) => pacer.call('chat.postMessage', stamp, { channel });
  const times = await finish([...Array(7).fill('C01BUSY'), 'C01QUIET'].map(post));
  expect(times).toEqual([0, 0, 0, 3000, 4000, 5000, 6000, 0]);
});

test.each([
  [
    [0, 0, 2000, 0],
    [0, 0, 0, 3000],
  ],
  [
    [2000, 2000, 2000, 0],
    [0, 0, 0, 5000],
  ],
])('posts that are not yet answered count against their channel: %j', async (delays, expected) => {
  const { pacer, finish, clock } = virtualTime();
  const post = (delayMs: number) => {
    const send = async () => {
      const sentAt = clock.now();
      await clock.sleep(delayMs);
      return sentAt;
    };
    return pacer.call('chat.postMessage', send, { channel: 'C01BUSY' });
  };
  expect(await finish(delays.map(post))).toEqual(expected);
});

test('a 429 pauses its own channel for as long as Slack asks', async () => {
  const { pacer, finish, stamp } = virtualTime();
  let attempts = 0;
  const limitedOnce = () => (attempts++ ? stamp() : Promise.reject(new WebAPIRateLimitedError(30)));
  const limited = pacer.call('chat.postMessage', limitedOnce, { channel: 'C01BUSY' });
  await tick();
  const times = await finish([
    limited,
    pacer.call('chat.postMessage', stamp, { channel: 'C01BUSY' }),
    pacer.call('chat.postMessage', stamp, { channel: 'C01QUIET' }),
    pacer.call('chat.update', stamp),
  ]);
  expect(times).toEqual([30_000, 31_000, 0, 0]);
});

test('a final update goes before progress that has waited longer', async () => {
  const { pacer, finish, stamp } = virtualTime();
  const progress = Array.from({ length: 17 }, () =>
    pacer.call('chat.update', stamp, { canWait: () => true }),
  );
  await tick();
  const times = await finish([...progress, pacer.call('chat.update', stamp)]);
  expect(times.slice(14).map(Math.round)).toEqual([0, 3429, 5143, 1714]);
});

test.each([
  ['users.conversations', 50],
  ['chat.update', 50],
  ['files.getUploadURLExternal', 100],
] as const)(
  'no minute holds more calls of %s than its %i, a burst included',
  async (method, limit) => {
    const { pacer, finish, stamp } = virtualTime();
    const times = await finish(Array.from({ length: limit * 2 }, () => pacer.call(method, stamp)));
    const spans = times.slice(limit).map((at, index) => at - times[index]);
    expect(Math.min(...spans)).toBeGreaterThan(60_000);
  },
);
