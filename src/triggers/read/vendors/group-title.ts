import type { Json } from '../../../core/json.js';
import { withoutLink, type Card } from '../card.js';
import { steady } from '../fingerprint.js';
import { undecorated } from '../mrkdwn.js';
import { bodyOf } from './vendor.js';

/** `[FIRING:2] Name grouped values (other common values)`, as Alertmanager and Grafana write it. */
export interface GroupTitle {
  isResolved: boolean;
  /** What follows the state. */
  subject: string;
}

const state = /^\[(firing|resolved)(?:: ?\d+)?(?:[,|\s]+(firing|resolved)(?:: ?\d+)?)?\]/i;

/** A team that rewrites the title usually leaves the fallback alone, so there may be two. */
export function groupTitles({ headings }: Card): GroupTitle[] {
  return headings.flatMap((heading) => {
    const text = undecorated(withoutLink(heading));
    const [mark] = state.exec(text) ?? [];
    if (!mark) return [];
    return { isResolved: !/firing/i.test(mark), subject: text.slice(mark.length).trim() };
  });
}

/** The default title holds every common label. Any other may leave the host to the body. */
export function groupIdentity(card: Card, titles: GroupTitle[]): Json {
  const complete = titles.findLast(({ subject }) => subject.endsWith(')'));
  if (complete) return complete.subject;
  return [titles[0]?.subject ?? card.headings[0] ?? '', ...bodyOf(card)].map(steady);
}
