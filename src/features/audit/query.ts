import { invalidInput } from '../../core/errors.js';
import { endStatuses, liveStatuses, type RunStatus } from '../../core/run.js';
import { didYouMean, listOf } from '../../core/wording.js';

export const queryNames = [
  'user',
  'skill',
  'tool',
  'table',
  'column',
  'policy',
  'status',
  'approver',
  'action',
  'since',
  'until',
  'limit',
] as const;

/** A record must match every filter. */
export interface AuditQuery {
  user?: string;
  skill?: string;
  tool?: string;
  table?: string;
  column?: string;
  policy?: string;
  status?: RunStatus;
  approver?: string;
  /** Matches pauses or resumes, including refused ones. */
  action?: 'pause' | 'resume';
  /** A date in the configured time zone, an ISO time, or a time ago such as `30d`. */
  since?: string;
  until?: string;
  limit?: number;
}

/** Reads words such as `table=cards` and `since=30d`. Throws `invalid_input`. */
export function parseAuditQuery(words: string[]): AuditQuery {
  const query: AuditQuery = {};
  for (const word of words) {
    const [typed = '', ...rest] = word.split('=');
    const value = rest.join('=').trim();
    const name = queryNames.find((known) => known === typed.toLowerCase());
    if (!name) {
      throw invalidInput(
        `"${typed}" is not an audit filter.`,
        didYouMean(typed, queryNames) ?? `Write name=value, with ${listOf(queryNames, 'or')}.`,
      );
    }
    if (!value)
      throw invalidInput(`The filter "${name}" has no value.`, 'Give one, or leave it out.');
    if (name in query)
      throw invalidInput(`The filter "${name}" is given twice.`, 'Search once for each value.');
    if (name === 'status') query.status = parseStatus(value);
    else if (name === 'action') query.action = parseAction(value);
    else if (name === 'limit') query.limit = parseLimit(value);
    else query[name] = name === 'skill' ? value.replace(/^\//, '') : value;
  }
  return query;
}

function parseStatus(text: string): RunStatus {
  const statuses = [...liveStatuses, ...endStatuses];
  const status = statuses.find((known) => known === text.toLowerCase());
  if (status) return status;
  throw invalidInput(`"${text}" is not a status.`, `Use ${listOf(statuses, 'or')}.`);
}

function parseAction(text: string): AuditQuery['action'] {
  const action = text.toLowerCase();
  if (action === 'pause' || action === 'resume') return action;
  throw invalidInput(
    `"${text}" is not an action that can be searched for.`,
    'Use pause or resume.',
  );
}

function parseLimit(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw invalidInput(`The limit is "${text}".`, 'Give a whole number above zero.');
}
