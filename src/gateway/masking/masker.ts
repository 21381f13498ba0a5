import { RE2JS } from 're2js';
import type { MaskingConfig, MaskingPattern } from '../../catalog/index.js';
import { groupBy } from '../../core/collections.js';
import { mapLeaves, mapStrings, type Json } from '../../core/json.js';
import { isNumber, toNumber } from '../../core/numbers.js';
import type { Secrets } from '../../core/secrets/index.js';
import { matching, merge, rewrite, scan, type Span } from '../../core/secrets/spans.js';
import { blankEscapes } from './escapes.js';
import { identifierDetectors } from './identifiers.js';
import { LITERAL, PLACEHOLDER, Placeholders, SECRET, type Masked } from './placeholders.js';
import { wordsIn } from './words.js';

interface Finder {
  kind: string;
  find(text: string, unescaped: string): Span[];
}

/** Replaces what a model must not see with placeholders. All state is in the table passed in. */
export class Masker {
  readonly #secrets: Secrets;
  readonly #finders: Finder[];

  constructor({ internalDomains, patterns = [] }: MaskingConfig, secrets: Secrets) {
    const builtIn = Object.entries(identifierDetectors(internalDomains)).map(
      ([kind, detectors]): Finder => ({ kind, find: (_, unescaped) => scan(unescaped, detectors) }),
    );
    const finders = [...patterns.map(patternFinder), ...builtIn];
    this.#secrets = secrets;
    this.#finders = [...finders, lookalikeFinder(finders.map(({ kind }) => kind))];
  }

  /** `known` values are masked everywhere, even where no detector would match. */
  mask<T extends Json>(value: T, table: Placeholders, known: Masked[] = []): T {
    return this.#maskWith(value, table, [...this.#finders, ...known.map(valueFinder)]);
  }

  /** Returns a masker for rows and results, which also masks `personal` values and numbers. */
  forData(table: Placeholders, personal: Masked[]): (data: Json) => Json {
    const usual = [...this.#finders, ...wordFinders(personal)];
    return (data) => {
      const labelled = new Found();
      // Some values are detected only by a preceding label, such as their column's name.
      this.mask(JSON.stringify(data), labelled);
      const finders = [...usual, ...wordFinders(labelled.values)];
      // Cached, because rows repeat their keys and many values.
      const seen = new Map<string, string>();
      return mapScalars(data, (text) => {
        const masked = seen.get(text) ?? this.#maskWith(text, table, finders);
        seen.set(text, masked);
        return masked;
      });
    };
  }

  #maskWith<T extends Json>(value: T, table: Placeholders, finders: Finder[]): T {
    // Secrets are removed first, so that no restored value can contain one.
    return mapStrings(value, (text) =>
      rewrite(
        text,
        this.#secrets.find(text),
        (secret) => table.for(SECRET, secret),
        (rest) => maskIdentifiers(rest, table, finders),
      ),
    );
  }
}

/** Collects the values that would be masked, and leaves the text unchanged. */
class Found extends Placeholders {
  readonly values: Masked[] = [];

  override for(kind: string, value: string): string {
    if (kind !== SECRET && kind !== LITERAL) this.values.push({ kind, value });
    return value;
  }
}

function maskIdentifiers(text: string, table: Placeholders, finders: Finder[]): string {
  const unescaped = blankEscapes(text);
  const spans = finders.flatMap((finder) =>
    finder.find(text, unescaped).map((span) => ({ ...span, kind: finder.kind })),
  );
  return rewrite(text, merge(spans), (value, { kind }) => table.for(kind, value));
}

/** Like `mapStrings`, but maps numbers too. A number stays one if its result is numeric. */
function mapScalars(value: Json, change: (text: string) => string): Json {
  const changeLeaf = (leaf: Json): Json => {
    if (typeof leaf === 'string') return change(leaf);
    if (!isNumber(leaf)) return leaf;
    const text = change(String(leaf));
    return /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text) ? toNumber(text) : text;
  };
  return mapLeaves(value, changeLeaf, change);
}

function wordFinders(known: Masked[]): Finder[] {
  return [...groupBy(known, ({ kind }) => kind)].map(([kind, all]) => ({
    kind,
    find: wordsIn(all.map(({ value }) => value)),
  }));
}

function valueFinder({ kind, value }: Masked): Finder {
  return patternFinder({ name: kind, pattern: RE2JS.quote(value) });
}

function patternFinder({ name, pattern }: MaskingPattern): Finder {
  const compiled = RE2JS.compile(pattern);
  const matchesIn = (text: string): Span[] => {
    const spans: Span[] = [];
    for (const matcher = compiled.matcher(text); matcher.find();)
      spans.push({ start: matcher.start(), end: matcher.end() });
    return spans.filter(({ start, end }) => end > start);
  };
  return {
    kind: name,
    find: (text, unescaped) => [...new Set([text, unescaped])].flatMap(matchesIn),
  };
}

function lookalikeFinder(kinds: string[]): Finder {
  const ours = new Set([...kinds, SECRET, LITERAL]);
  const lookalike = matching(new RegExp(PLACEHOLDER), (value) =>
    ours.has(value.slice(1, value.lastIndexOf('_'))),
  );
  return { kind: LITERAL, find: (text) => scan(text, [lookalike]) };
}
