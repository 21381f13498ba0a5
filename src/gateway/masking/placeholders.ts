import { mapStrings, type Json } from '../../core/json.js';
import { REDACTED } from '../../core/secrets/index.js';

export const SECRET = 'SECRET';
/** The kind for text that already looks like a placeholder, masked so that it is restored as is. */
export const LITERAL = 'LITERAL';

export const PLACEHOLDER = /<([A-Z][A-Z\d_]{0,63})_\d{1,9}>/g;

export interface Masked {
  kind: string;
  value: string;
}

/**
 * Maps placeholders to values for one model conversation. Never stored: masking the same texts in
 * the same order rebuilds it.
 */
export class Placeholders {
  readonly #byKind = new Map<string, Map<string, string>>();
  readonly #restored = new Map<string, string>();

  for(kind: string, value: string): string {
    const known = this.#byKind.get(kind) ?? new Map<string, string>();
    const placeholder = known.get(value) ?? `<${kind}_${known.size + 1}>`;
    this.#byKind.set(kind, known.set(value, placeholder));
    this.#restored.set(placeholder, kind === SECRET ? REDACTED : value);
    return placeholder;
  }

  /** Makes one pass, so that a restored value is never read as a placeholder. */
  restore<T extends Json>(answer: T): T {
    return mapStrings(answer, (text) =>
      text.replace(PLACEHOLDER, (placeholder) => this.#restored.get(placeholder) ?? placeholder),
    );
  }

  /** The values that `restore` would put into a text. */
  restoredIn(text: string): Masked[] {
    const used = new Map(Array.from(text.matchAll(PLACEHOLDER), ([whole, kind]) => [whole, kind]));
    return [...used].flatMap(([placeholder, kind = SECRET]) => {
      const value = this.#restored.get(placeholder);
      return value === undefined || kind === SECRET ? [] : { kind, value };
    });
  }

  /** The already masked values in a text, where the label that identified them may be absent. */
  maskedIn(text: string): Masked[] {
    return [...this.#byKind].flatMap(([kind, known]) =>
      kind === SECRET
        ? []
        : [...known.keys()]
            .filter((value) => text.includes(value))
            .map((value) => ({ kind, value })),
    );
  }

  /** How many different values of each kind were masked. */
  counts(): Record<string, number> {
    return Object.fromEntries([...this.#byKind].map(([kind, known]) => [kind, known.size]));
  }
}
