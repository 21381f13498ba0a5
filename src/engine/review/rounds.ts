import type { Review } from '../../catalog/skill.js';
import type { JsonObject } from '../../core/json.js';
import type { Done, RunScope } from '../../gateway/call.js';
import { requestsFor, reviewsFor } from '../../gateway/requests.js';
import type { RequestState } from '../../store/run-state/index.js';

/** The rounds of one review so far, as the log has them. */
export class Rounds {
  constructor(
    private readonly run: RunScope,
    readonly key: string,
    readonly review: Review,
  ) {}

  get awaitsRevision(): boolean {
    return requestsFor(this.run, this.key).at(-1)?.status === 'revised';
  }

  /** Oldest first. */
  get feedback(): string[] {
    return this.#all
      .filter(({ status }) => status === 'revised')
      .map(({ votes }) => votes.at(-1)?.reason ?? '');
  }

  /** A revision that gave no new draft is not counted. */
  get revisionsLeft(): number {
    const setbacks = this.#all.filter(({ review }) => review?.setback).length;
    return this.review.rounds - this.feedback.length + setbacks;
  }

  /** The key under which the next draft's calls are journaled. */
  get revisionKey(): string {
    return `${this.key.replace(/\/\w+$/, '')}/round${this.#all.length + 1}`;
  }

  /** The answer or text that was last shown. */
  async latestDraft(): Promise<Done | undefined> {
    const latest = this.#all.at(-1);
    if (!latest) return undefined;
    const { text, answer = null } = await this.run.journal.read<JsonObject>(latest.arguments);
    const { origin = 'live', fact } = latest.review ?? {};
    return { kind: 'done', value: text ?? answer, origin, fact };
  }

  get #all(): RequestState[] {
    return reviewsFor(this.run, this.key);
  }
}
