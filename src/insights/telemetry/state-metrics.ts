import { Gauge, type Registry } from 'prom-client';
import type { Catalog, Config } from '../../catalog/index.js';
import { toUsd } from '../../core/money.js';
import type { Clock } from '../../core/ports.js';
import { liveStatuses } from '../../core/run.js';
import { zonedDate } from '../../core/time.js';
import type { Store } from '../../store/index.js';

export interface Standing {
  config(): Config;
  catalog(): Catalog;
  /** Null stands for all of them. */
  pausedSkills(): Promise<(string | null)[]>;
  slackMode: 'socket' | 'http';
  /** Undefined over HTTP, once Slack has answered. */
  isSlackConnected(): boolean | undefined;
  fileErrors(): number;
}

type Sample = [labels: Record<string, string>, value: number];
type Reading = number | Sample[];

/** Gauges that are read at each scrape. Those from the store count every process's work. */
export function stateMetrics(
  registry: Registry,
  { runs, backlog, keptAlerts }: Store,
  clock: Clock,
  standing: Standing,
): void {
  const gauge = (
    name: string,
    help: string,
    read: () => Reading | Promise<Reading>,
    labelNames: string[] = [],
  ): Gauge =>
    new Gauge({
      name: `skillrail_${name}`,
      help,
      labelNames,
      registers: [registry],
      async collect() {
        const reading = await read();
        if (typeof reading === 'number') return this.set(reading);
        this.reset();
        for (const [labels, value] of reading) this.set(labels, value);
      },
    });

  gauge(
    'live_runs',
    'Runs that have not ended.',
    async () => {
      const counts = await backlog.runsByStatus();
      return liveStatuses.map((status): Sample => [{ status }, counts.get(status) ?? 0]);
    },
    ['status'],
  );
  gauge('owed_cleanups', '"finally" writes that were not done, and are not settled.', async () =>
    (await runs.owing()).reduce((sum, { cleanups }) => sum + cleanups.owed.length, 0),
  );
  gauge('slack_backlog_runs', 'Runs whose Slack messages are behind.', () => backlog.unshownRuns());
  gauge('waiting_alerts', 'Alerts that are stored and not acted on.', () =>
    backlog.waitingAlerts(),
  );
  gauge('kept_alerts', 'Alerts that wait for a withheld skill.', () => keptAlerts.count());
  gauge('spent_today_usd', "Today's spend, with reservations.", async () =>
    toUsd(await backlog.spentOn(zonedDate(clock.now(), standing.config().timezone))),
  );
  gauge(
    'daily_budget_usd',
    'limits.daily_cost_usd.',
    () => standing.config().limits.daily_cost_usd,
  );
  gauge(
    'skills',
    'Skills that serve, or are withheld for errors.',
    () => [
      [{ state: 'serving' }, standing.catalog().skills.length],
      [{ state: 'withheld' }, standing.catalog().withheld.length],
    ],
    ['state'],
  );
  gauge(
    'paused',
    'Skills that are paused; * is all.',
    async () => (await standing.pausedSkills()).map((skill) => [{ skill: skill ?? '*' }, 1]),
    ['skill'],
  );
  gauge('file_errors', 'Errors in the config, skills and policies.', () => standing.fileErrors());
  gauge(
    'slack_connected',
    'Whether the socket to Slack is open. Over HTTP, 0 until Slack has first answered.',
    () => {
      const isConnected = standing.isSlackConnected();
      return isConnected === undefined ? [] : [[{ mode: standing.slackMode }, Number(isConnected)]];
    },
    ['mode'],
  );
}
