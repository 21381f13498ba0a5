import { Cron } from 'croner';
import {
  withheldSkills,
  type BrokenSkill,
  type ScheduleTrigger,
  type Skill,
} from '../../catalog/index.js';
import { HOUR_MS } from '../../core/duration.js';
import { zonedIso } from '../../core/time.js';
import type { ServiceParts } from '../../service/parts.js';
import { triggeredRun } from '../../service/triggered-run.js';
import { reportMissed } from '../broken-files/notices.js';

/** A run up to this late, as after a quick restart, does not count as missed. */
const GRACE_MS = 5 * 60_000;

export function schedulesOf(parts: ServiceParts): Schedule[] {
  const catalog = parts.catalog();
  return [...catalog.skills, ...withheldSkills(catalog)].flatMap((skill) => {
    const triggers = skill.triggers.filter((trigger) => trigger.type === 'schedule');
    return triggers.map((trigger) => {
      // Counts only triggers with the same cron, so that adding another does not rename the schedule.
      const position = triggers.filter(({ cron }) => cron === trigger.cron).indexOf(trigger);
      return new Schedule(parts, skill, trigger, position);
    });
  });
}

/** One `schedule` trigger. Its cursor is in the store, so a restart or a second process never repeats a time. */
export class Schedule {
  readonly #parts: ServiceParts;
  readonly #skill: Skill | BrokenSkill;
  readonly #trigger: ScheduleTrigger;
  readonly #cron: Cron;
  readonly #name: string;
  #dueAt = -Infinity;

  constructor(
    parts: ServiceParts,
    skill: Skill | BrokenSkill,
    trigger: ScheduleTrigger,
    position: number,
  ) {
    this.#parts = parts;
    this.#skill = skill;
    this.#trigger = trigger;
    this.#cron = new Cron(trigger.cron, { timezone: trigger.timezone });
    this.#name = `schedule:${skill.name}:${trigger.timezone}:${trigger.cron}:${position}`;
  }

  async tick(): Promise<void> {
    const { store, clock } = this.#parts;
    const now = clock.now();
    if (now < this.#dueAt) return;
    // A new schedule begins now, and has missed nothing.
    const doneUntil = (await store.cursors.get(this.#name)) ?? now;
    if ('errors' in this.#skill) return this.#hold(this.#skill, doneUntil, now);
    const recent = this.#lastBetween(Math.max(doneUntil, now - GRACE_MS), now);
    const due =
      recent ??
      (this.#trigger.missed === 'run_once' ? this.#firstBetween(doneUntil, now) : undefined);
    await (due === undefined ? this.#reportSkipped(doneUntil, now) : this.#fire(this.#skill, due));
    await store.cursors.move(this.#name, now);
    this.#dueAt = this.#firstBetween(now, Infinity) ?? Infinity;
  }

  /** Keeps a broken skill's cursor, so that `missed` applies to the passed times once it is fixed. */
  async #hold(skill: BrokenSkill, doneUntil: number, now: number): Promise<void> {
    await this.#parts.store.cursors.move(this.#name, doneUntil);
    const due = this.#firstBetween(doneUntil, now);
    if (due !== undefined) {
      const { timezone, missed } = this.#trigger;
      const next =
        missed === 'run_once'
          ? 'It runs once when it is mended.'
          : 'Its schedule skips what it misses by more than five minutes, so run it yourself once it is mended.';
      const text = `🔕 /${skill.name} was due at ${zonedIso(due, timezone)}, and was withheld for errors. ${next}`;
      await reportMissed(this.#parts, skill, { key: this.#name, text });
    }
    this.#dueAt = this.#firstBetween(now, Infinity) ?? Infinity;
  }

  async #reportSkipped(doneUntil: number, now: number): Promise<void> {
    const missed = this.#firstBetween(doneUntil, now);
    if (missed === undefined) return;
    const text = `🔕 /${this.#skill.name} missed its run of ${zonedIso(missed, this.#trigger.timezone)}. Start it yourself if it is still wanted. With "missed: run_once" its schedule would catch up.`;
    await this.#parts.store.notices.add(
      'skipped',
      { key: `${this.#name} ${missed}`, text },
      Infinity,
    );
  }

  #firstBetween(after: number, until: number): number | undefined {
    let next = this.#cron.nextRun(new Date(after))?.getTime();
    // When daylight saving repeats an hour, croner may return the first occurrence, which is past.
    if (next !== undefined && next <= after)
      next = this.#cron.nextRun(new Date(after + HOUR_MS))?.getTime();
    return next !== undefined && next <= until ? next : undefined;
  }

  #lastBetween(after: number, until: number): number | undefined {
    const first = this.#firstBetween(after, until);
    return first === undefined ? undefined : (this.#lastBetween(first, until) ?? first);
  }

  async #fire(skill: Skill, at: number): Promise<void> {
    const { runAs, inputs, channel, cron, timezone } = this.#trigger;
    const scheduledFor = zonedIso(at, timezone);
    const run = await triggeredRun(this.#parts, {
      skill,
      runAs,
      trigger: {
        source: 'schedule',
        title: cron,
        message: '',
        channel: null,
        labels: { scheduled_for: scheduledFor },
        environment: null,
        fingerprint: null,
        severity: null,
        heartbeat: false,
        expression: null,
        alerts: [],
      },
      templates: inputs,
      // Keyed by local time, so that a time which daylight saving repeats runs once.
      dedupeKey: `${this.#name}:${scheduledFor.slice(0, 19)}`,
      conversation: channel ? { channel } : undefined,
    });
    await this.#parts.store.runs.create(run);
  }
}
