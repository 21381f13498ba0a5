import type { KnownBlock } from '@slack/types';
import { formatUsd } from '../../../core/money.js';
import { count } from '../../../core/wording.js';
import { topic, type HomeSection } from '../../../slack/views/home/parts.js';
import { oneLine } from '../../../slack/views/text.js';
import { FAILURE_DAYS, UNUSED_DAYS, type Overview, type Insights } from '../insights.js';
import { describeUnused } from '../unused-skills.js';

const NEARLY_SPENT = 0.8;
const MAX_UNUSED = 8;

export function overviewSection(insights: Insights): HomeSection {
  return {
    place: 'admin',
    draw: async ({ actor }) => overviewBlocks(await insights.overview(actor)),
  };
}

function overviewBlocks({ spend, failingSteps, unusedSkills }: Overview): KnownBlock[] {
  const rest = unusedSkills.length - MAX_UNUSED;
  return [
    topic('Spend today', [spendLine(spend)]),
    topic(
      `Failing steps, last ${FAILURE_DAYS} days`,
      failingSteps.map(
        ({ skill, step, count: times }) =>
          `/${skill} · ${oneLine(step, 80)} · ${count(times, 'failure')}`,
      ),
    ),
    topic(`Skills unused for ${UNUSED_DAYS} days`, [
      ...unusedSkills
        .slice(0, MAX_UNUSED)
        .map((unused) => `/${unused.skill} · ${oneLine(describeUnused(unused), 150)}`),
      ...(rest > 0 ? [`${rest} more: "skillrail insights unused" lists them all.`] : []),
    ]),
  ];
}

function spendLine({ spent, budget }: Overview['spend']): string {
  const share = spent < budget ? spent / budget : 1;
  const warning = share >= NEARLY_SPENT ? '⚠️ ' : '';
  return `${warning}${formatUsd(spent)} of ${formatUsd(budget)} (${Math.floor(share * 100)}%)`;
}
