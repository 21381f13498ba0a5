import { count } from '../../../core/wording.js';
import { withoutCards } from '../../../slack/card-numbers.js';
import { revealedLine } from '../../../slack/views/exact.js';
import { notice, smallPrint, type Message } from '../../../slack/views/text.js';
import type { Storm } from '../store/storms.js';

/** Summarises a channel's backlog of alerts. */
export function stormMessage({ waiting, next, started, resolved }: Storm): Message {
  const total = waiting.reduce((sum, group) => sum + group.count, 0);
  const bySeverity = waiting.map(
    (group) =>
      `${group.count} ${group.severity === 'unknown' ? 'with no severity' : group.severity}`,
  );
  const headline =
    total > 0
      ? `⏳ Alert storm: ${count(total, 'alert is', 'alerts are')} waiting (${bySeverity.join(', ')}). The most severe go first, and a critical alert does not wait.`
      : '✅ Alert storm: no alert is waiting any more.';
  const outcomes = [
    started > 0 && `${count(started, 'alert')} started after waiting.`,
    resolved > 0 && `${count(resolved, 'alert')} resolved while waiting, and paged nobody.`,
  ].filter(Boolean);
  const summary = notice([headline, ...outcomes].join(' '));
  if (next.length === 0) return summary;
  const titles = next.map((title) => revealedLine(withoutCards(title), 120));
  const more = total > next.length ? [`and ${total - next.length} more`] : [];
  const list = smallPrint(['Next:', ...titles, ...more].join('\n'));
  return { ...summary, blocks: [...summary.blocks, list] };
}
