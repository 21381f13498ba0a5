// Links, mentions and dates: what Slack writes between angle brackets.
import { h, type Child } from './dom.js';
import { nameOf, snapshot } from './session.js';
import { isOwnAddress, withToken } from './token.js';

const DATE_TOKENS: Record<string, Intl.DateTimeFormatOptions> = {
  date: { dateStyle: 'long' },
  date_short: { dateStyle: 'medium' },
  date_long: { dateStyle: 'full' },
  time: { timeStyle: 'short' },
  time_secs: { timeStyle: 'medium' },
};
const DAY_MS = 86_400_000;

export function isSafeUrl(url: string): boolean {
  return /^(https?:\/\/|mailto:)/i.test(url);
}

export function link(url: string, label: Child): Child {
  const href = isOwnAddress(url) ? withToken(url) : url;
  return isSafeUrl(url)
    ? h('a', { href, title: url, target: '_blank', rel: 'noreferrer' }, label)
    : label;
}

/** Renders `@U1`, `#C1|name`, `!here`, `!subteam^S1`, `!date^…|fallback` or `url|label`. */
export function reference(inside: string): Child {
  const [target = '', ...rest] = inside.split('|');
  const label = rest.join('|');
  const [kind, id = '', format = ''] = target.split('^');
  if (/^@\w+$/.test(target))
    return mention(`@${nameOf(target.slice(1))}`, target.slice(1) === snapshot.me);
  if (/^#\w+$/.test(target)) {
    const channel = snapshot.conversations.find((conversation) => `#${conversation.id}` === target);
    return mention(`#${channel?.name ?? (label || 'private-channel')}`);
  }
  if (/^!(here|channel|everyone)$/.test(target)) return mention(`@${target.slice(1)}`, true);
  if (kind === '!subteam')
    return mention(`@${snapshot.groups.find((group) => group.id === id)?.handle ?? id}`);
  if (kind === '!date') return /^\d{1,12}$/.test(id) ? formatDate(Number(id), format) : label;
  return isSafeUrl(target) ? link(target, label || target) : undefined;
}

export function formatDate(epochSeconds: number, format: string): string {
  const date = new Date(epochSeconds * 1000);
  const daysAway = Math.round(
    (new Date(date).setHours(0, 0, 0, 0) - new Date().setHours(0, 0, 0, 0)) / DAY_MS,
  );
  const relative = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });
  return format.replaceAll(/\{(\w+?)(_pretty)?\}/g, (token, name: string, pretty?: string) => {
    if (name === 'date_num') return date.toLocaleDateString('sv-SE');
    if (name === 'ago') {
      const minutes = Math.round((date.getTime() - Date.now()) / 60_000);
      return daysAway === 0 ? relative.format(minutes, 'minute') : relative.format(daysAway, 'day');
    }
    if (pretty && Math.abs(daysAway) <= 1) return relative.format(daysAway, 'day');
    return Object.hasOwn(DATE_TOKENS, name)
      ? date.toLocaleString('en-US', DATE_TOKENS[name])
      : token;
  });
}

function mention(text: string, isForMe = false): HTMLElement {
  return h('span', { class: isForMe ? 'mention for-me' : 'mention' }, text);
}
