import { isObject, orderedObject, type Json, type JsonObject } from '../json.js';
import { secrecyOf, type Secrecy } from './names.js';
import { isSecretValue, REDACTED } from './values.js';

interface KeyInfo {
  redacted: string;
  secrecy: Secrecy | undefined;
}

/** Redacts one structured value. Rows repeat their keys, so each key's verdict is cached. */
export class Redaction {
  readonly #redactText: (text: string) => string;
  readonly #keys = new Map<string, KeyInfo>();

  constructor(redactText: (text: string) => string) {
    this.#redactText = redactText;
  }

  of(value: Json, secrecy?: Secrecy): Json {
    if (typeof value === 'string') return this.#ofString(value, secrecy);
    if (isObject(value)) return this.#ofObject(value);
    if (!Array.isArray(value)) return value;
    const items = value.map((item) => this.of(item, secrecy));
    return items.every((item, index) => Object.is(item, value[index])) ? value : items;
  }

  /** Also tests the redacted text, so that redacting twice finds nothing more. */
  #ofString(text: string, secrecy: Secrecy | undefined): string {
    const rest = this.#redactText(text);
    const isSecret = secrecy && (isSecretValue(text, secrecy) || isSecretValue(rest, secrecy));
    return isSecret ? REDACTED : rest;
  }

  #ofObject(object: JsonObject): JsonObject {
    // Environments and headers are often lists of `{ name, value }`.
    const label = 'value' in object && (object.name ?? object.key);
    const labelled = typeof label === 'string' ? this.#key(label).secrecy : undefined;
    let changed = false;
    const entries = Object.entries(object).map(([key, item]): [string, Json] => {
      const judged = this.#key(key);
      const redacted = this.of(item, key === 'value' ? labelled : judged.secrecy);
      changed ||= !Object.is(redacted, item) || judged.redacted !== key;
      return [key, redacted];
    });
    return changed ? orderedObject(this.#withRedactedKeys(entries)) : object;
  }

  /** Numbers the keys that redact to the same text, so that no entry overwrites another. */
  #withRedactedKeys(entries: [string, Json][]): [string, Json][] {
    const taken = new Set(entries.map(([key]) => key));
    let clashes = 1;
    return entries.map(([key, item]) => {
      const { redacted } = this.#key(key);
      if (redacted === key) return [key, item];
      let free = redacted;
      while (taken.has(free)) free = `${redacted} (${++clashes})`;
      taken.add(free);
      return [free, item];
    });
  }

  #key(key: string): KeyInfo {
    let known = this.#keys.get(key);
    if (!known) {
      known = { redacted: this.#redactText(key), secrecy: secrecyOf(key) };
      this.#keys.set(key, known);
    }
    return known;
  }
}
