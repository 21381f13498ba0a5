import { SYSTEM_STREAM } from '../../../core/events.js';
import { EMPTY_HEAD, linkHash, sign, type EventRow, type Head } from '../../../store/log/chain.js';
import type { Report } from './verification.js';

/** Checks one stream's chain and signatures, and reports only the first fault of each. */
export class StreamCheck {
  head: Head = EMPTY_HEAD;
  isWhole = true;
  events = 0;
  unsigned = 0;
  readonly #key: string | undefined;
  readonly #report: Report;
  #isAuthentic = true;

  constructor(key: string | undefined, report: Report) {
    this.#key = key;
    this.#report = report;
  }

  /** Returns false for a row that fails its hash, whose data must not be trusted. */
  follow(row: EventRow, mustBeSigned: boolean): boolean {
    const { stream, seq, hash, signature } = row;
    const place = `Event ${seq} of ${nameOf(stream)}`;
    const isNext = seq === this.head.seq + 1;
    const isLinked = isNext && linkHash(this.head.hash, row) === hash;
    if (!isLinked && this.isWhole) {
      this.isWhole = false;
      if (isNext) this.#report('chain', stream, `${place} was edited or moved.`);
      else
        this.#report(
          'removed',
          stream,
          `Event ${this.head.seq + 1} of ${nameOf(stream)} is missing.`,
        );
    }

    const isSigned = signature !== null;
    const isForged = this.#key && (isSigned ? signature !== sign(this.#key, hash) : mustBeSigned);
    if (isForged && this.#isAuthentic) {
      this.#isAuthentic = false;
      const fault = isSigned
        ? 'has a signature that does not fit: it was rewritten, or this is not the key that signed it'
        : 'is not signed: its signature was stripped, or it was written without the key';
      this.#report('signature', stream, `${place} ${fault}.`);
    }

    this.head = { seq, hash };
    this.events++;
    if (!isSigned) this.unsigned++;
    return isLinked;
  }
}

export function nameOf(stream: string): string {
  return stream === SYSTEM_STREAM ? 'the system stream' : `run ${stream}`;
}
