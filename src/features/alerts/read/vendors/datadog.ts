import { firstMatch } from '../../../../slack/read/card.js';
import { undecorated } from '../../../../slack/read/mrkdwn.js';
import { sorted } from '../fingerprint.js';
import { pairsIn, readLabels, tagsIn, toLabels } from '../labels.js';
import { maskVolatile } from '../mask-volatile.js';
import { severityOf } from '../severity.js';
import { bodyOf, type Vendor } from '../vendor.js';

const states = '(?:Re-?)?(?:Triggered|Warn(?:ing)?|No data)|Recovered|Escalated';
/** `Triggered: Name on env:prod`, or `[P1] [Triggered on {env:prod}] Name`. */
const monitorTitle = new RegExp(
  String.raw`^(?:\[P\d\] )?(?:(${states}):|\[(${states})(?: on \{([^}]*)\})?\]) (.+)`,
  'i',
);
const scoped = /^(.+) on ([\w./-]{1,200}:\S+)$/;
const monitorLink = /(?:datadoghq\.(?:com|eu)|ddog-gov\.com)\/monitors[/#](\d+)/;

export const datadog: Vendor = (card) => {
  const [, monitor = ''] = firstMatch(card.links, monitorLink);
  if (!monitor && !/datadog/i.test(card.senderName)) return undefined;
  const [title, plainState, bracketedState, bracketedScope, subject] = firstMatch(
    card.headings.map(undecorated),
    monitorTitle,
  );
  if (!title || !subject) return undefined;

  const [, name = subject, scope = bracketedScope ?? ''] = scoped.exec(subject) ?? [];
  const [, group = ''] = firstMatch(card.links, /[?&]group=([^&]*)/);
  const body = bodyOf(card);
  const tags = readLabels(body.filter((line) => line.startsWith('Tags: ')));
  const state = plainState ?? bracketedState ?? '';
  const labels = { ...toLabels([...body.flatMap(pairsIn), ...tagsIn(scope)]), alertname: name };
  const priority = /\[(P\d)\]/.exec(title)?.[1];
  const isResolved = /^recovered$/i.test(state);
  // A monitor's priority applies once it triggers, not while it only warns.
  const severity = severityOf({ ...(priority && { priority }), ...labels });
  const isWarning = /warn/i.test(state) && severity !== 'info';
  return {
    source: 'datadog',
    isResolved,
    title,
    labels,
    ...(!isResolved && { severity: isWarning ? 'warning' : severity }),
    identity: [monitor, group, maskVolatile(name), scope, sorted(tags)],
  };
};
