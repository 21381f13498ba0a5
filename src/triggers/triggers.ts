import { withheldSkills } from '../catalog/index.js';
import type { Alert } from '../core/alert.js';
import { explain, SkillrailError, toRunError } from '../core/errors.js';
import { isObject, type Json } from '../core/json.js';
import { raiseLimit } from '../core/limits.js';
import type { Log } from '../core/ports.js';
import type { RunId } from '../core/run.js';
import type { ServiceParts } from '../service/parts.js';
import type { Heard } from '../store/alerts/intake.js';
import type { InboxEntry, PostedIn } from '../store/inbox.js';
import { hearAlert, messageId, runForAlert } from './alerts.js';
import { startAutomaticFixes } from './automatic-fixes.js';
import { startWaitingAlerts } from './backlog.js';
import { explainEvent, type Explanation } from './explain.js';
import { firstMatches, hearsPeople, judgeContent, messageTriggers } from './match.js';
import { readSlackEvent, readWebhook } from './read/index.js';
import { resolvePages } from './resolve-pages.js';
import { endsByTrigger } from './readings.js';
import { forgetOldKeptAlerts, releaseKeptAlerts } from './withheld.js';

const TICK_MS = 1000;
/** In a storm, the alerts of this long share one pass and one commit. */
const GATHER_MS = 100;
const PAGE = 500;
const FORGET_EVERY_MS = 3_600_000;

/** Turns alerts and schedules into runs. An alert is stored first, and acted on from the store. */
export class Triggers {
  readonly #currentParts: () => ServiceParts;
  readonly #log: Log;
  #timer: NodeJS.Timeout | undefined;
  #working: Promise<void> = Promise.resolve();
  #isQueued = false;
  #gathering: NodeJS.Timeout | undefined;
  #hasGathered = false;
  #forgetAt = 0;

  constructor(currentParts: () => ServiceParts, log: Log) {
    this.#currentParts = currentParts;
    this.#log = log;
    this.#parts.store.signals.on('arrival', () => this.#workSoon());
  }

  get #parts(): ServiceParts {
    return this.#currentParts();
  }

  /** The channels that some skill listens in, each as `#name` or an id. */
  channels(): string[] {
    return [...new Set(messageTriggers(this.#parts.catalog()).map(({ channel }) => channel))];
  }

  /** A Slack `message` event, live or from history, that is not the bot's own. Resolves once it is safe to acknowledge. */
  async receiveMessage(event: Json): Promise<void> {
    const catalog = this.#parts.catalog();
    const listening = messageTriggers(catalog);
    const mayListen = withheldSkills(catalog).some(({ mayHearAnything }) => mayHearAnything);
    const reading =
      listening.length > 0 || mayListen ? readSlackEvent(event, endsByTrigger(catalog)) : undefined;
    if (reading?.kind !== 'alert') return;
    const { alert, channel, ts, sender } = reading;
    if (!sender.botId && !listening.some(hearsPeople)) return;
    const editedTs =
      reading.edited && isObject(event) && typeof event.ts === 'string' ? event.ts : undefined;
    // A message that an edit resolves arrives twice under one `ts`. Slack does not wait, so there is no "full".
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

  /** Keeps working until `stop`. */
  serve(): void {
    this.#timer = setInterval(() => void this.work(), TICK_MS);
    void this.work();
  }

  async stop(): Promise<void> {
    clearInterval(this.#timer);
    this.#timer = undefined;
    await this.#working;
  }

  /** One pass over the inbox, the pages and the schedules, after any that is under way. Never rejects. */
  work(): Promise<void> {
    if (this.#isQueued) return this.#working;
    this.#isQueued = true;
    this.#working = this.#working.then(async () => {
      this.#isQueued = false;
      await this.#attempt('The inbox', () => this.#workOnInbox());
      await this.#attempt('The resolve of a page', () => resolvePages(this.#parts));
    });
    return this.#working;
  }

  /** At once, unless another arrival has just had its pass. */
  #workSoon(): void {
    if (!this.#timer) return;
    this.#hasGathered = !!this.#gathering;
    if (this.#gathering) return;
    void this.work();
    this.#gathering = setTimeout(() => {
      this.#gathering = undefined;
      if (this.#hasGathered) this.#workSoon();
    }, GATHER_MS).unref();
  }

  #store(id: string, alert: Alert, slack: PostedIn | undefined, most: number): Promise<boolean> {
    const { store, secrets } = this.#parts;
    return store.inbox.add(id, { kind: 'alert', alert: secrets.redact(alert), slack }, most);
  }

  async #workOnInbox(): Promise<void> {
    const { store, clock } = this.#parts;
    // What is stuck in the inbox may be the resolve of an alert that is kept.
    if ((await this.#drain()) && (await releaseKeptAlerts(this.#parts))) await this.#drain();
    if (clock.monotonic() < this.#forgetAt) return;
    this.#forgetAt = clock.monotonic() + FORGET_EVERY_MS;
    await store.inbox.forgetOld();
    await store.alerts.forgetOld();
    await forgetOldKeptAlerts(this.#parts);
  }

  /**
   * In order within each channel, so that a resolve never overtakes its alert. One stuck channel
   * holds up no other. True when nothing had to wait.
   */
  async #drain(): Promise<boolean> {
    const { store } = this.#parts;
    const stuck = new Set<string>();
    let page: InboxEntry[] = [];
    do {
      page = await store.inbox.waiting(page.at(-1)?.number ?? 0, PAGE);
      for (const lane of new Set(page.map(laneOf))) {
        const entries = page.filter((entry) => laneOf(entry) === lane);
        if (
          !stuck.has(lane) &&
          !(await this.#attempt(`An alert from ${lane}`, () => this.#handle(entries)))
        )
          stuck.add(lane);
      }
      for (const skill of await store.alertQueue.skills())
        await this.#attempt(`An alert for /${skill}`, () => startWaitingAlerts(this.#parts, skill));
    } while (page.length === PAGE);
    return stuck.size === 0;
  }

  /** The alerts share a commit. Those before one that has to wait go ahead. */
  async #handle(entries: InboxEntry[]): Promise<void> {
    const parts = this.#parts;
    const heard: Heard[] = [];
    try {
      for (const entry of entries) {
        const { arrival } = entry;
        if (arrival.kind === 'alert') heard.push(await hearAlert(parts, entry, arrival));
        else await startAutomaticFixes(parts, entry, arrival.run);
      }
    } finally {
      if (heard.length > 0) await parts.store.alerts.absorb(heard);
    }
  }

  async #attempt(what: string, work: () => Promise<void>): Promise<boolean> {
    try {
      await work();
      return true;
    } catch (error) {
      this.#log.warn({ error: explain(toRunError(error)) }, `${what} has to wait`);
      return false;
    }
  }
}

function laneOf({ id, arrival }: InboxEntry): string {
  return arrival.kind === 'alert' ? (arrival.slack?.channel ?? 'a webhook') : id;
}
