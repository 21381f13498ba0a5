import type { Config } from '../../catalog/index.js';
import type { Json } from '../../core/json.js';
import { REDACTED, Secrets } from '../../core/secrets/index.js';
import { Masker } from '../../gateway/masking/masker.js';
import { NAME } from '../../gateway/masking/personal.js';
import { LITERAL, Placeholders, SECRET, type Masked } from '../../gateway/masking/placeholders.js';

/**
 * Replaces personal data and addresses with fakes of the same shape. Equal values get equal fakes,
 * so inputs still pass their checks and rows still join.
 */
export class Anonymizer {
  readonly #secrets: Secrets;
  readonly #masker: Masker;
  readonly #fakes: Fakes;
  readonly #personal: Masked[];

  /** Values found in `published` are kept: they are public, and the skill may compare with them. */
  constructor(config: Config, published: string, personal: Masked[]) {
    this.#personal = personal;
    this.#secrets = new Secrets(config.secrets);
    this.#masker = new Masker(config.masking, this.#secrets);
    this.#fakes = new Fakes(config.masking, published);
  }

  /** How many different values of each kind have been replaced. */
  get counts(): Record<string, number> {
    const counts: Record<string, number> = {};
    for (const { kind } of this.#fakes.replaced) counts[kind] = (counts[kind] ?? 0) + 1;
    return counts;
  }

  of<T extends Json>(value: T): T {
    const clean = this.#secrets.redact(value);
    const personal = [...this.#fakes.replaced, ...this.#personal];
    return this.#masker.forData(this.#fakes, personal)(clean) as T;
  }
}

class Fakes extends Placeholders {
  readonly replaced: Masked[] = [];
  readonly #masking: Config['masking'];
  readonly #published: string;
  readonly #fakes = new Map<string, string>();
  readonly #invented = new Set<string>();
  readonly #numbers = new Map<string, Map<string, number>>();

  constructor(masking: Config['masking'], published: string) {
    super();
    this.#masking = masking;
    this.#published = published;
  }

  override for(kind: string, value: string): string {
    if (kind === SECRET) return REDACTED;
    if (kind === LITERAL || this.#invented.has(value)) return value;
    const earlier = this.#fakes.get(value);
    if (earlier !== undefined) return earlier;
    if (this.#isPublished(value)) return value;
    const fake = this.#invent(kind, value);
    this.#fakes.set(value, fake);
    this.#invented.add(fake);
    this.replaced.push({ kind, value });
    return fake;
  }

  #invent(kind: string, value: string): string {
    const number = this.#number(kind, value);
    // Keeps case variants distinct, to expose a skill that forgets to ignore case.
    const spelt = (word: string): string => (/[A-Z]/.test(value) ? word.toUpperCase() : word);
    if (kind === 'EMAIL') {
      const [, sign = '@', domain = ''] = /(@|%40)([^@]*)$/.exec(value) ?? [];
      const other = (): string => `domain${this.#number('domain', domain)}.example`;
      return `${spelt('person')}${number}${sign}${this.#isPublished(domain) ? domain : other()}`;
    }
    if (kind === NAME) {
      // Word by word, for a skill that takes a first name. Only letters, for an input's pattern.
      return value.replace(
        /[\p{L}\p{N}]+/gu,
        (word) => `Name${letters(this.#number('word', word))}`,
      );
    }
    if (kind === 'USER') return `U0PERSON${number}`;
    if (kind === 'BIRTH' && /^\d{4}-\d\d-\d\d/.test(value)) {
      // The year stays, for a skill that works out an age.
      const day = new Date(Date.UTC(Number(value.slice(0, 4)), 0, 1 + ((number - 1) % 365)));
      return day.toISOString().slice(0, 10) + value.slice(10);
    }
    if (kind === 'HOST') {
      const under = (domain: string): boolean => value.toLowerCase().endsWith(domain.toLowerCase());
      return `${spelt('host')}${number}.${this.#masking.internalDomains.find(under)}`;
    }
    if (kind === 'IP') {
      // From the ranges that are set aside for tests and documentation.
      if (value.includes(':')) return `2001:db8::${number.toString(16)}`;
      const parts = [198, 18 + (number >> 16), (number >> 8) & 255, number & 255];
      return value.startsWith('ip-') ? `ip-${parts.join('-')}` : parts.join('.');
    }
    const patterns = (this.#masking.patterns ?? []).filter(({ name }) => name === kind);
    return sameShape(value, number, patterns.map(({ pattern }) => pattern).join(' '));
  }

  #number(kind: string, value: string): number {
    const numbers = this.#numbers.get(kind) ?? new Map<string, number>();
    const number = numbers.get(value.toLowerCase()) ?? numbers.size + 1;
    this.#numbers.set(kind, numbers.set(value.toLowerCase(), number));
    return number;
  }

  /** Matches the whole value, not a part of a longer address. */
  #isPublished(value: string): boolean {
    if (this.#masking.internalDomains.includes(value)) return true;
    const pieces = this.#published.split(value);
    return pieces
      .slice(1)
      .some((after, index) => !/^\.?\w/.test(after) && !/\w$/.test(pieces[index] ?? ''));
  }
}

/** A, B, … Z, AA, as a spreadsheet names its columns. */
function letters(number: number): string {
  if (number === 0) return '';
  return letters(Math.floor((number - 1) / 26)) + String.fromCharCode(65 + ((number - 1) % 26));
}

/** Replaces digits with `number` and letters with x, except words that `pattern` spells out. */
function sameShape(value: string, number: number, pattern: string): string {
  const places = value.replace(/\D/g, '').length;
  const digits = Array.from(String(number).padStart(places, '0'));
  const shaped = value.replace(/\d|\p{L}+/gu, (piece) => {
    if (/\d/.test(piece)) return digits.shift() ?? '';
    if (piece.length > 1 && pattern.includes(piece)) return piece;
    return piece.replace(/./gu, (letter) => (letter === letter.toLowerCase() ? 'x' : 'X'));
  });
  return shaped + digits.join('');
}
