import { DAY_MS } from '../../core/duration.js';
import { SkillrailError } from '../../core/errors.js';
import { toMicros, type Micros } from '../../core/money.js';
import type { Actor, Identity } from '../../core/people.js';
import { zonedDate } from '../../core/time.js';
import { didYouMean } from '../../core/wording.js';
import { requireAdmin, type ServiceParts } from '../../service/parts.js';
import { createAutonomy, type AutonomyOverview } from '../autonomy/autonomy.js';
import { startChartRun } from './chart-run.js';
import { unusedSkills, type UnusedSkill } from './unused-skills.js';
import { usageChart, type MeasureName } from './usage/chart.js';
import type { UsageQuery } from './usage/query.js';
import { usageReport, type UsageReport } from './usage/report.js';
import { UsageStore, type FailingStep } from './usage/store.js';

const FAILING_STEPS = 5;
export const FAILURE_DAYS = 7;
export const UNUSED_DAYS = 30;

export interface Overview {
  /** Today in the configured time zone, against `limits.daily_cost_usd`. */
  spend: { day: string; spent: Micros; budget: Micros };
  /** The steps that failed most in the last `FAILURE_DAYS`. */
  failingSteps: FailingStep[];
  unusedSkills: UnusedSkill[];
}

interface ReportRequest {
  query: UsageQuery;
  /** What the chart shows. */
  measure?: MeasureName;
  unusedDays?: number;
  /** The caller's id for this request, so that a repeat draws no second chart. */
  dedupeKey: string;
}

export interface InsightsReport {
  usage: UsageReport;
  unused: UnusedSkill[];
  unusedDays: number;
  hasChart: boolean;
}

/** Open to admins and the command line. Anyone else gets `denied`, which is audited. */
export interface Insights {
  overview(actor: Actor): Promise<Overview>;
  usage(query: UsageQuery, actor: Actor): Promise<UsageReport>;
  unused(days: number, actor: Actor): Promise<UnusedSkill[]>;
  autonomy(actor: Actor): Promise<AutonomyOverview>;
  /** Reports usage and unused skills, and sends a chart by DM. Admins only. */
  reportWithChart(request: ReportRequest, actor: Actor): Promise<InsightsReport>;
}

export function createInsights(parts: ServiceParts): Insights {
  const { store, config, clock } = parts;
  const usageStore = new UsageStore(store.context);
  const unused = async (days: number): Promise<UnusedSkill[]> =>
    unusedSkills(parts.catalog().skills, await usageStore.skillUse(), days, clock.now());
  const usage = async (query: UsageQuery): Promise<UsageReport> => {
    const skill = query.skill === undefined ? undefined : await knownSkill(parts, query.skill);
    return usageReport(usageStore, { ...query, skill }, clock.now(), config.timezone);
  };

  return {
    async overview(actor) {
      await admit(parts, actor, 'overview');
      const now = clock.now();
      const day = zonedDate(now, config.timezone);
      const budget = toMicros(config.limits.daily_cost_usd);
      return {
        spend: { day, spent: await usageStore.spentOn(day), budget },
        failingSteps: await usageStore.failingSteps(now - FAILURE_DAYS * DAY_MS, FAILING_STEPS),
        unusedSkills: await unused(UNUSED_DAYS),
      };
    },

    async usage(query, actor) {
      await admit(parts, actor, 'usage');
      return usage(query);
    },

    async unused(days, actor) {
      await admit(parts, actor, 'unused');
      return unused(days);
    },

    autonomy: (actor) => createAutonomy(parts).overview(actor),

    async reportWithChart({ query, measure, unusedDays = UNUSED_DAYS, dedupeKey }, actor) {
      const requester = await admitAsAdmin(parts, actor, 'usage');
      const report = await usage(query);
      const chart = usageChart(report, measure);
      if (chart) await startChartRun(parts, chart, { requester, via: actor.via, dedupeKey });
      return { usage: report, unused: await unused(unusedDays), unusedDays, hasChart: !!chart };
    },
  };
}

/** Notes when each skill appeared: a skill counts as unused only for as long as it has existed. */
export function recordSkills({ store, catalog }: ServiceParts): Promise<void> {
  const { skills, withheld } = catalog();
  return new UsageStore(store.context).recordSkills([
    ...skills.map(({ name }) => name),
    ...withheld,
  ]);
}

/** Refuses a misspelt name, which would show as zero cost. A removed skill with past runs is accepted. */
async function knownSkill({ store, catalog }: ServiceParts, typed: string): Promise<string> {
  const skill = typed.replace(/^\//, '').toLowerCase();
  const names = catalog().skills.map(({ name }) => name);
  if (names.includes(skill) || (await new UsageStore(store.context).hasRun(skill))) return skill;
  throw new SkillrailError('not_found', `There is no skill "${skill}", and none has ever run.`, {
    fix: didYouMean(skill, names) ?? 'Leave the skill out to see them all.',
  });
}

async function admit(parts: ServiceParts, actor: Actor, subject: string): Promise<void> {
  if (actor.via !== 'cli') await admitAsAdmin(parts, actor, subject);
}

function admitAsAdmin(parts: ServiceParts, actor: Actor, subject: string): Promise<Identity> {
  return requireAdmin(
    parts,
    { action: 'insights', actor, subject },
    'Only admins can see insights.',
  );
}
