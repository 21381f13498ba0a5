import type { Json } from '../json.js';
import { credentialDetectors } from './credentials.js';
import { pairDetector } from './pairs.js';
import { Redaction } from './redaction.js';
import { merge, rewrite, scan, type Span } from './spans.js';
import { tokenDetectors } from './tokens.js';
import { REDACTED } from './values.js';

export { REDACTED };

/** A shorter secret occurs in ordinary text, where redacting it would only reveal it. */
const MIN_SECRET_LENGTH = 6;

const DETECTORS = [...tokenDetectors, ...credentialDetectors, pairDetector];

/** Keeps secrets, configured or detected, out of whatever is stored, shown or sent to a model. */
export class Secrets {
  readonly #values: string[];

  constructor(configured: string[]) {
    const spellings = configured
      .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
      .flatMap((secret) => [
        secret,
        encodeURIComponent(secret),
        JSON.stringify(secret).slice(1, -1),
      ]);
    this.#values = [...new Set(spellings)];
  }

  /** The spans of the secrets in a text, in order. */
  find(text: string): Span[] {
    if (text.length < MIN_SECRET_LENGTH) return [];
    const spans = scan(text, DETECTORS);
    for (const value of this.#values) {
      for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length))
        spans.push({ start: at, end: at + value.length });
    }
    return spans.length === 0 ? spans : merge(spans.filter((span) => !isInMarker(text, span)));
  }

  redactText(text: string): string {
    const spans = this.find(text);
    // Redacting one secret can uncover another that was joined to it.
    return spans.length === 0 ? text : this.redactText(rewrite(text, spans, () => REDACTED));
  }

  /** Returns the same object if it holds no secret. */
  redact<T extends Json | object>(value: T): T {
    return new Redaction((text) => this.redactText(text)).of(value as Json) as T;
  }
}

/**
 * Whether a span lies inside `[secret]`, as it does when a configured secret is the word "secret".
 */
function isInMarker(text: string, { start, end }: Span): boolean {
  const from = Math.max(0, end - REDACTED.length);
  return text.slice(from, start + REDACTED.length).includes(REDACTED);
}
