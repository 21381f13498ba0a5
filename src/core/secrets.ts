import { mapStrings, type Json } from './json.js';

/** Anything shorter turns up in ordinary text, where hiding it would only point it out. */
const SHORTEST_SECRET = 6;

export const REDACTED = '[secret]';

/** Keeps secrets out of whatever is stored, shown or sent to a model. */
export class Secrets {
  readonly #values: string[];

  constructor(configured: string[]) {
    const spellings = configured
      .filter((secret) => secret.length >= SHORTEST_SECRET)
      .flatMap((secret) => [
        secret,
        encodeURIComponent(secret),
        JSON.stringify(secret).slice(1, -1),
      ]);
    // Longest first, so that a secret that holds another leaves nothing behind.
    this.#values = [...new Set(spellings)].sort((a, b) => b.length - a.length);
  }

  redactText(text: string): string {
    return this.#values.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text);
  }

  redact<T extends Json | object>(value: T): T {
    if (this.#values.length === 0) return value;
    return mapStrings(value as Json, (text) => this.redactText(text)) as T;
  }
}
