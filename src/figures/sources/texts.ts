import { firstIndex } from '../../core/collections.js';
import type { Source } from '../../core/figure.js';
import type { Amount } from '../text/amounts.js';
import { eitherOrder, type DateParts } from '../text/dates.js';
import { figuresInText } from '../text/figures.js';
import { spanOf, toAscii, type Span } from '../text/span.js';
import { usualFactors } from '../text/units.js';
import type { SourceText } from './sheets.js';

/** A figure in text that has no rows or columns, such as a log or a prompt. */
export interface Quote {
  source: Source;
  text: string;
  /** The nearby text on the same line. */
  around: () => string;
}

const AROUND = 60;

/** An index of the numbers and dates in all unstructured text. */
export class TextIndex {
  readonly dates: (Quote & { dateParts: DateParts })[] = [];
  /** Sorted by value. A number with a unit has an entry for each of its `usualFactors`. */
  readonly #amounts: { value: number; amount: Amount; quote: Quote }[] = [];
  readonly ids: SourceText[];
  readonly #verbatim: SourceText[];

  /** Numbers in `ids` are not indexed, so only `find` matches them. */
  constructor(texts: SourceText[], ids: SourceText[]) {
    // In JSON text, the number in `\n42` would otherwise be read as part of the name `n42`.
    const plain = texts.map(({ source, text }) => ({
      source,
      text: toAscii(text).replace(/\\[nrt]/g, '  '),
    }));
    for (const prose of plain) this.#read(prose);
    this.#amounts.sort((a, b) => a.value - b.value);
    this.ids = ids;
    this.#verbatim = [...plain, ...ids];
  }

  /** Finds these exact digits as a complete number, version or address. */
  find(digits: string, among = this.#verbatim): Quote | undefined {
    const pattern = new RegExp(String.raw`(?<!\d|\d\.)${digits.replace(/\W/g, '\\$&')}(?!\.?\d)`);
    for (const prose of among) {
      const match = pattern.exec(prose.text);
      if (match) return quoteAt(spanOf(match), prose);
    }
    return undefined;
  }

  includes(words: string): boolean {
    return this.#verbatim.some(({ text }) => text.includes(words));
  }

  *between(least: number, most: number): Generator<{ amount: Amount; quote: Quote }> {
    const amounts = this.#amounts;
    for (let at = firstIndex(amounts, ({ value }) => value >= least); at < amounts.length; at++) {
      const found = amounts[at];
      if (!found || found.value > most) return;
      yield found;
    }
  }

  #read(prose: SourceText): void {
    const { text } = prose;
    const { amounts, dates } = figuresInText(text);
    for (const date of dates)
      for (const dateParts of [...date.interpretations, ...(date.until ? [date.until] : [])])
        this.dates.push({ ...quoteAt(date, prose), dateParts });
    for (const [index, amount] of amounts.entries()) {
      const quote = quoteAt(amount, prose);
      for (const factor of usualFactors(amount.unit))
        this.#amounts.push({ value: amount.value * factor, amount, quote });
      const next = amounts[index + 1];
      if (/^\d{4}$/.test(quote.text))
        this.dates.push({ ...quote, dateParts: { year: amount.value } });
      if (next?.start === amount.end + 1 && text[amount.end] === '/')
        for (const dateParts of eitherOrder(amount.value, next.value))
          this.dates.push({ ...quote, dateParts });
    }
  }
}

function quoteAt({ start, end }: Span, { source, text }: SourceText): Quote {
  const around = (): string =>
    text.slice(Math.max(0, start - AROUND), start).replace(/.*\n/gs, '') +
    text.slice(start, end + AROUND).replace(/\n.*/s, '');
  return { source, text: text.slice(start, end), around };
}
