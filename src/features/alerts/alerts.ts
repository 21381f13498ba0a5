import { withheldSkills } from '../../catalog/index.js';
import type { Alert } from '../../core/alert.js';
import { SkillrailError } from '../../core/errors.js';
import { isObject, type Json } from '../../core/json.js';
import { raiseLimit } from '../../core/limits.js';
import type { RunId } from '../../core/run.js';
import type { ServiceParts } from '../../service/parts.js';
import { explainEvent, type Explanation } from './explain.js';
import { InboxWorker } from './inbox-worker.js';
import { firstMatches, listensToPeople, judgeContent, messageTriggers } from './match.js';
import { messageId, runForAlert } from './match-entry.js';
import type { AlertParts } from './parts.js';
import { readSlackEvent } from './read/slack-event.js';
import { readWebhook } from './read/webhook.js';
import type { SlackPost } from './store/inbox.js';
import { withAlerts } from './store/index.js';
import { resolveMatcher } from './variants.js';

/** Turns alerts into runs. Each alert is stored first, so a crash loses none. */
export class Alerts {
  readonly #parts: AlertParts;
  readonly #worker: InboxWorker;

  constructor(parts: ServiceParts) {
    this.#parts = { ...parts, store: withAlerts(parts.store) };
    this.#worker = new InboxWorker(this.#parts);
  }

  /** How far back a channel's history is read after a gap. */
  catchUpMs(): number {
    return this.#parts.config.alerts.catchUpMs;
  }

  /** The channels that some skill listens in, each as `#name` or an id. */
  channels(): string[] {
    return [...new Set(messageTriggers(this.#parts.catalog()).map(({ channel }) => channel))];
  }

  /** Stores the alert in a Slack `message` event. Resolves once the event is safe to acknowledge. */
  async receiveMessage(event: Json): Promise<void> {
    const catalog = this.#parts.catalog();
    const listening = messageTriggers(catalog);
    const mayListen = withheldSkills(catalog).some(({ triggersUnknown }) => triggersUnknown);
    const parsed =
      listening.length > 0 || mayListen
        ? readSlackEvent(event, resolveMatcher(catalog))
        : undefined;
    if (parsed?.kind !== 'alert') return;
    const { alert, channel, ts, sender } = parsed;
    if (!sender.botId && !listening.some(listensToPeople)) return;
    const editedTs =
      parsed.edited && isObject(event) && typeof event.ts === 'string' ? event.ts : undefined;
    // An edit reuses its message's `ts`, so the id includes the state. Slack cannot be told to back off,
    // so there is no limit.
    await this.#store(
      messageId({ channel, ts }, alert.state),
      alert,
      { channel, ts, editedTs, sender },
      Infinity,
    );
  }

  /** Throws `invalid_input` for a body that is no alert, and `limit_exceeded` when too many wait. */
  async receiveWebhook(body: Json): Promise<void> {
    const { ids, config } = this.#parts;
    for (const alert of readWebhook(body)) {
      if (await this.#store(`webhook:${ids.next()}`, alert, undefined, config.limits.queued_runs))
        continue;
      throw new SkillrailError('limit_exceeded', 'Too many alerts are waiting.', {
        fix: raiseLimit('queued_runs'),
      });
    }
  }

  async explain(body: Json): Promise<Explanation> {
    return this.#parts.secrets.redact(await explainEvent(this.#parts, body));
  }

  /** For skill tests: starts one skill on an alert, wherever its triggers listen. Throws if none matches. */
  async fire(name: string, alert: Alert): Promise<RunId> {
    const { catalog, store, ids } = this.#parts;
    const verdicts = catalog()
      .skills.filter((skill) => skill.name === name)
      .flatMap((skill) =>
        skill.triggers.flatMap((trigger) =>
          trigger.type === 'schedule' ? [] : judgeContent(skill, trigger, alert),
        ),
      );
    const [match] = firstMatches(verdicts);
    if (match) return store.runs.create(await runForAlert(this.#parts, match, alert, ids.next()));
    const reasons = verdicts.map((verdict) => (verdict.matches ? '' : ` ${verdict.reason}`));
    throw new SkillrailError(
      'invalid_input',
      `No trigger of /${name} matches the alert.${reasons.join('')}`,
    );
  }

  work(): Promise<void> {
    return this.#worker.work();
  }

  #store(id: string, alert: Alert, slack: SlackPost | undefined, max: number): Promise<boolean> {
    const { store, secrets } = this.#parts;
    return store.inbox.add(id, { kind: 'alert', alert: secrets.redact(alert), slack }, max);
  }
}
