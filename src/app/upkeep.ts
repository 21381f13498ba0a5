import { setTimeout as delay } from 'node:timers/promises';
import type { App } from './app.js';
import { messageOf } from '../core/errors.js';

const EVERY_MS = 3_600_000;

/** Applies retention now, and then hourly. */
export function startUpkeep(app: App): { stop(): Promise<void> } {
  const stopping = new AbortController();
  const { signal } = stopping;
  const { log } = app.ports;
  const keepUp = async (): Promise<void> => {
    do {
      await app.retention.prune(signal).then(
        (dropped) => log.debug(dropped, 'Old content was looked for'),
        (error: unknown) => log.error({ error: messageOf(error) }, 'Old content was not dropped'),
      );
    } while (await delay(EVERY_MS, true, { signal }).catch(() => false));
  };
  const working = keepUp();
  return {
    stop() {
      stopping.abort();
      return working;
    },
  };
}
