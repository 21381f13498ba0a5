import type { Alert } from '../../core/alert.js';
import { isObject, type Json } from '../../core/json.js';
import type { ServiceParts } from '../../service/parts.js';
import { listensTo, listensToPeople, judgeTriggers, type Verdict } from './match.js';
import { postingOf } from './match-entry.js';
import { readSlackEvent } from './read/slack-event.js';
import { readWebhook } from './read/webhook.js';
import type { Posting } from './store/inbox.js';
import { resolveMatcher, variantsOf } from './variants.js';
import { withheldListeners } from './withheld.js';

type Shown = 'source' | 'labels' | 'fingerprint' | 'severity' | 'heartbeat';

export interface Explanation extends Partial<Pick<Alert, Shown>> {
  state: Alert['state'] | 'ignored';
  text: string;
  /** The skills that the alert would start, unless it is a repeat. */
  skills: string[];
  reasons: string[];
  /** The event's other alerts, when it holds several problems or triggers read it differently. */
  others?: Explanation[];
}

/** Explains what a Slack event or a webhook body would start, without starting it. */
export async function explainEvent(parts: ServiceParts, body: Json): Promise<Explanation> {
  const parsed = isSlackEvent(body)
    ? readSlackEvent(body, resolveMatcher(parts.catalog()))
    : undefined;
  if (parsed?.kind === 'ignored')
    return { state: 'ignored', text: parsed.text, skills: [], reasons: [parsed.reason] };

  const posting = parsed && (await postingOf(parts, parsed));
  const alerts = parsed ? [parsed.alert] : readWebhook(body);
  return alerts
    .flatMap((alert) => explainAlert(parts, alert, posting))
    .reduce((first, other) => ({ ...first, others: [...(first.others ?? []), other] }));
}

function isSlackEvent(body: Json): boolean {
  return (
    isObject(body) &&
    [body, body.event].some(
      (one) => isObject(one) && (one.type === 'message' || one.type === 'event_callback'),
    )
  );
}

function explainAlert(
  parts: ServiceParts,
  alert: Alert,
  posting: Posting | undefined,
): Explanation[] {
  const verdicts = judgeTriggers(parts.catalog().skills, alert, posting);
  if (
    posting &&
    'roles' in posting.sender &&
    !verdicts.some(({ trigger }) => listensToPeople(trigger))
  ) {
    const reasons = ['A person wrote it, and no trigger lists a role under "from".'];
    return [{ ...shown(alert), state: 'ignored', reasons }];
  }
  if (alert.causedBy) {
    const reasons = [
      `It is the card of the page that run ${alert.causedBy} sent, and joins that run.`,
    ];
    return [{ ...shown(alert), reasons }];
  }

  const listening = verdicts.filter(({ trigger }) => listensTo(trigger, posting));
  const others = verdicts.filter((verdict) => !listening.includes(verdict));
  const remarks = [...others.map(describe), ...remarksOn(parts, verdicts, posting)];
  const variants =
    listening.length > 0 ? variantsOf(alert, listening) : [{ alert, verdicts: [], starts: [] }];
  return variants.map((variant, index) => {
    const isResolved = variant.alert.state === 'resolved';
    const declared =
      variant.alert === alert
        ? []
        : variant.verdicts.map(
            ({ skill }) => `/${skill.name} reads it by its trigger's own "key" or "resolve".`,
          );
    const reasons = isResolved
      ? ['A resolve closes the runs of its alert, and starts none.']
      : [...variant.verdicts.map(describe), ...(index === 0 ? remarks : [])];
    return {
      ...shown(variant.alert),
      skills: variant.starts.map(({ skill }) => skill.name),
      reasons: [...declared, ...reasons],
    };
  });
}

function shown(alert: Alert): Explanation {
  const { state, text, source, labels, fingerprint, severity, heartbeat } = alert;
  return { state, text, source, labels, fingerprint, severity, heartbeat, skills: [], reasons: [] };
}

function remarksOn(
  parts: ServiceParts,
  verdicts: Verdict[],
  posting: Posting | undefined,
): string[] {
  const remarks = withheldListeners(parts.catalog(), posting).map(
    ({ name }) => `/${name} may listen for it, but has errors. "skillrail validate" lists them.`,
  );
  if (remarks.length + verdicts.length === 0)
    remarks.push(`No skill has a ${posting ? 'slack_message' : 'webhook'} trigger.`);
  if (
    posting &&
    posting.channel.name === undefined &&
    verdicts.some(({ trigger }) => trigger.channel?.startsWith('#'))
  ) {
    remarks.push(
      `With no Slack token to look it up, ${posting.channel.id} is taken to be the channel that each trigger names.`,
    );
  }
  return remarks;
}

function describe(verdict: Verdict): string {
  if (!verdict.matches) return `/${verdict.skill.name} does not match. ${verdict.reason}`;
  const hasGroups = Object.keys(verdict.groups).length > 0;
  return `/${verdict.skill.name} matches${hasGroups ? `, with the inputs ${JSON.stringify(verdict.groups)}` : ''}.`;
}
