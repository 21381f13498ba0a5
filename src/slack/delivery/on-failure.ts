import type { RunStatus } from '../../core/run.js';
import type { RunView } from '../../service/run-view.js';
import { attentionMessage, failureMessage } from '../views/on-failure.js';
import type { Outgoing } from './outgoing.js';

// A rejection or a cancellation is a person's decision, and so is known already.
const FAILURES: RunStatus[] = ['failed', 'denied', 'expired', 'limit_exceeded'];

/** Messages for the skill's `on_failure` channel. They wait for no other message. */
export function failureReports(run: RunView): Outgoing[] {
  if (!run.onFailure) return [];
  const address = { to: run.onFailure };
  const doubts = run.requests.filter(
    ({ kind, owed }) => owed || (kind === 'attention' && run.via === 'trigger'),
  );
  const reports: Outgoing[] = doubts.map((request) => ({
    key: `on-failure/${request.id}`,
    address,
    obsolete: request.status !== 'open',
    body: { message: attentionMessage(run, request) },
  }));
  if (FAILURES.includes(run.status))
    reports.push({ key: 'on-failure', address, body: { message: failureMessage(run) } });
  return reports;
}
