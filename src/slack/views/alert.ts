import type { KnownBlock, RichTextElement } from '@slack/types';
import { formatDuration } from '../../core/duration.js';
import { count } from '../../core/wording.js';
import type { RunView } from '../../service/run-view.js';
import { withoutCards } from '../card-numbers.js';
import { revealedLine } from './exact.js';
import { hasRequester } from './privacy.js';
import { notice, person, smallPrint, span, type Message } from './text.js';

/** The run's requester or, without one, its trigger. */
export function requesterElement(run: RunView): RichTextElement {
  return hasRequester(run) ? person(run.requester.id) : span(requesterName(run));
}

export function requesterName(run: RunView): string {
  const { requester, trigger } = run;
  if (hasRequester(run) || !trigger) return revealedLine(requester.name ?? requester.id, 80);
  if (!trigger.fingerprint) return 'its schedule';
  const environment = trigger.environment ? ` in ${revealedLine(trigger.environment, 40)}` : '';
  return `the alert “${revealedLine(withoutCards(trigger.title), 120)}”${environment}`;
}

/** The latest state of the run's alert, and whether the run is an automatic fix. */
export function alertBlocks({ alert, automatic }: RunView): KnownBlock[] {
  const facts = [
    automatic &&
      (automatic.capped
        ? `🤖 Automatic fix held for an admin: ${automatic.capped}`
        : `🤖 Automatic fix of ${automatic.target}, started with no click`),
    alert?.continues && '⏱️ The same outage as above',
    alert && alert.count > 1 && `🔁 Fired ${count(alert.count, 'time')}`,
    alert?.cardAt !== undefined && "📟 The paging service's card has arrived",
    alert?.resolvedAt !== undefined && '🟢 Resolved',
    alert?.page === 'resolved' && '📟 Its page is resolved',
    alert?.page === 'left_open' && '⚠️ Its page could not be resolved, and is still open',
  ].filter(Boolean);
  return facts.length > 0 ? [smallPrint(facts.join(' · '))] : [];
}

/** An edit notifies nobody, so a resolve also gets a reply: one for the whole outage. */
export function resolvedMessage({ alert, requestedAt }: RunView): Message | undefined {
  if (alert?.resolvedAt === undefined || alert.continues) return undefined;
  // After downtime, a resolve can be stored before its alert's run is created.
  const lastedMs = alert.resolvedAt - requestedAt;
  const after = lastedMs >= 1000 ? ` after ${formatDuration(lastedMs)}` : '';
  return notice(
    `🟢 The alert is resolved${after}. It fired ${count(alert.count + alert.laterCount, 'time')}.`,
  );
}
