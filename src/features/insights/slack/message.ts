import type { KnownBlock } from '@slack/types';
import { formatUsd } from '../../../core/money.js';
import { count } from '../../../core/wording.js';
import { tableBlock } from '../../../slack/views/table.js';
import {
  message,
  oneLine,
  paragraph,
  smallPrint,
  span,
  type Message,
} from '../../../slack/views/text.js';
import { ROOT_COMMAND } from '../../../slack/views/usage.js';
import type { InsightsReport } from '../insights.js';
import { describeUnused, type UnusedSkill } from '../unused-skills.js';
import { describeNothing, describeScope, usageNotes, usageTable } from '../usage/describe.js';
import type { UsageReport } from '../usage/report.js';

const MAX_ROWS = 31;
const MAX_UNUSED = 10;

export function insightsMessage({ usage, unused, unusedDays, hasChart }: InsightsReport): Message {
  const { total, rows, timezone } = usage;
  const title = oneLine(`Usage ${describeScope(usage)}`, 300);
  const summary = rows.length
    ? `${formatUsd(total.cost)} spent, and ${count(total.runs, 'run')}, of which ${total.failed.toLocaleString('en-US')} failed.`
    : describeNothing(usage);
  return message(`${title}: ${summary}`, [
    paragraph(
      span(title, { bold: true }),
      span(` (${timezone})\n${summary}${hasChart ? ' A chart follows by direct message.' : ''}`),
    ),
    ...(rows.length ? tableBlocks(usage) : []),
    ...(unused.length ? unusedBlocks(unused, unusedDays) : []),
    smallPrint(`${ROOT_COMMAND} insights also takes: by user, by model, by day, 7d, chart=failed`),
  ]);
}

function tableBlocks(usage: UsageReport): KnownBlock[] {
  const { by, rows } = usage;
  const shown = by === 'day' ? rows.slice(-MAX_ROWS) : rows.slice(0, MAX_ROWS);
  const cut = `Only ${shown.length} of ${count(rows.length, 'row')} are shown, and the total is of all: "skillrail insights" has the rest.`;
  const cells = usageTable(usage, shown).map((row) => row.map((cell) => oneLine(cell, 60)));
  const columns = cells[0]?.map((_, column) =>
    column === 0 ? { is_wrapped: by !== 'day' } : { align: 'right' as const },
  );
  return [
    { ...tableBlock(cells), column_settings: columns },
    smallPrint([...usageNotes(usage), ...(shown.length < rows.length ? [cut] : [])].join(' ')),
  ];
}

function unusedBlocks(unused: UnusedSkill[], days: number): KnownBlock[] {
  const rest = unused.length - MAX_UNUSED;
  return [
    paragraph(
      span(`Unused for ${count(days, 'day')}`, { bold: true }),
      ...unused
        .slice(0, MAX_UNUSED)
        .map((one) => span(`\n/${one.skill} · ${oneLine(describeUnused(one), 200)}`)),
    ),
    ...(rest > 0 ? [smallPrint(`And ${rest} more: see "skillrail insights unused".`)] : []),
  ];
}
