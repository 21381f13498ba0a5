import { Gauge as PrometheusGauge, type Registry } from 'prom-client';
import { toUsd } from '../../core/money.js';
import { liveStatuses } from '../../core/run.js';
import { zonedDate } from '../../core/time.js';
import type { Gauge, Sample } from '../../http/metrics.js';
import type { Reader } from '../reader.js';

interface BotStatus {
  slackMode: 'socket' | 'http';
  /** Undefined in HTTP mode, once Slack has answered. */
  isSlackConnected(): boolean | undefined;
  fileErrors(): number;
}

export function registerGauges(registry: Registry, gauges: Gauge[]): void {
  for (const gauge of gauges) {
    new PrometheusGauge({
      name: `skillrail_${gauge.name}`,
      help: gauge.help,
      labelNames: gauge.labelNames ?? [],
      registers: [registry],
      async collect() {
        const reading = await gauge.read();
        if (typeof reading === 'number') return this.set(reading);
        this.reset();
        for (const [labels, value] of reading) this.set(labels, value);
      },
    });
  }
}

/** The gauges that belong to no feature. Those from the store count every process's work. */
export function stateGauges(app: Reader, bot: BotStatus): Gauge[] {
  const { runs, backlog } = app.store;
  const today = (): string => zonedDate(app.ports.clock.now(), app.config.timezone);
  return [
    {
      name: 'live_runs',
      help: 'Runs that have not ended.',
      labelNames: ['status'],
      async read() {
        const counts = await backlog.runsByStatus();
        return liveStatuses.map((status): Sample => [{ status }, counts.get(status) ?? 0]);
      },
    },
    {
      name: 'owed_cleanups',
      help: '"finally" writes that were not done, and are not settled.',
      read: async () =>
        (await runs.owing()).reduce((sum, { cleanups }) => sum + cleanups.owed.length, 0),
    },
    {
      name: 'slack_backlog_runs',
      help: 'Runs whose Slack messages are behind.',
      read: () => backlog.unshownRuns(),
    },
    {
      name: 'spent_today_usd',
      help: "Today's spend, with reservations.",
      read: async () => toUsd(await backlog.spentOn(today())),
    },
    {
      name: 'daily_budget_usd',
      help: 'limits.daily_cost_usd.',
      read: () => app.config.limits.daily_cost_usd,
    },
    {
      name: 'skills',
      help: 'Skills that serve, or are withheld for errors.',
      labelNames: ['state'],
      read: () => [
        [{ state: 'serving' }, app.catalog.skills.length],
        [{ state: 'withheld' }, app.catalog.withheld.length],
      ],
    },
    {
      name: 'file_errors',
      help: 'Errors in the config, skills and policies.',
      read: () => bot.fileErrors(),
    },
    {
      name: 'slack_connected',
      help: 'Whether the socket to Slack is open. Over HTTP, 0 until Slack has first answered.',
      labelNames: ['mode'],
      read() {
        const isConnected = bot.isSlackConnected();
        return isConnected === undefined ? [] : [[{ mode: bot.slackMode }, Number(isConnected)]];
      },
    },
  ];
}
