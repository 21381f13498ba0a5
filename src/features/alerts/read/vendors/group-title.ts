import { withoutLink, type Card } from '../../../../slack/read/card.js';
import { undecorated } from '../../../../slack/read/mrkdwn.js';

/** `[FIRING:2] grouped values (other common values)`, as Alertmanager and Grafana write it. */
export interface GroupTitle {
  isResolved: boolean;
  /** The text after the state. */
  subject: string;
  /** The values of the group's labels, which never change. */
  grouped: string[];
  /** The other values that its members share, which change as members come and go. */
  common: string[];
  /** False for a custom title, which may not identify the alert. */
  isDefault: boolean;
}

const state = /^\[(firing|resolved)(?:: ?\d+)?(?:[,|\s]+(firing|resolved)(?:: ?\d+)?)?\]/i;

/** Prefers a default title: a team that customises its title usually leaves the fallback alone. */
export function groupTitle({ headings }: Card): GroupTitle | undefined {
  const titles = headings.flatMap((heading) => readTitle(heading) ?? []);
  const [first] = titles;
  const best = titles.findLast(({ isDefault }) => isDefault) ?? first;
  return first && best && { ...best, isResolved: first.isResolved };
}

function readTitle(heading: string): GroupTitle | undefined {
  const text = undecorated(withoutLink(heading));
  const [mark] = state.exec(text) ?? [];
  if (!mark) return undefined;
  const subject = text.slice(mark.length).trim();
  const opens = commonStart(subject);
  return {
    isResolved: !/firing/i.test(mark),
    subject,
    grouped: wordsOf(subject.slice(0, opens)),
    common: opens === undefined ? [] : wordsOf(subject.slice(opens + 1, -1)),
    // With no brackets, the default title ends in a space, which shows before the fallback's link.
    isDefault: opens !== undefined || withoutLink(heading).endsWith(' '),
  };
}

/** Where the last brackets open. A name or a value may have brackets of its own. */
function commonStart(subject: string): number | undefined {
  if (!subject.endsWith(')')) return undefined;
  let depth = 0;
  for (let at = subject.length - 1; at >= 0; at--) {
    if (subject[at] === ')') depth++;
    // Many published rules have a summary that ends `(instance db-1)`.
    if (subject[at] === '(' && --depth === 0)
      return subject.startsWith('(instance ', at) ? undefined : at;
  }
  return undefined;
}

function wordsOf(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}
