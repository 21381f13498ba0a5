import type { Json } from '../../core/json.js';
import { compareNumbers, isNumber, toNumber, type Numeric } from '../../core/numbers.js';
import { spend, WORK } from '../runtime/allowance.js';
import { finite, negate } from '../runtime/arithmetic.js';
import { ValueError } from '../runtime/errors.js';
import { asInteger, asNumber, asText, wrongKind, type Filters } from './filter.js';

// A comma counts only between groups of three, so "1,5" is refused and never read as 15.
const NUMERAL = /^[+-]?(?:(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

export const numberFilters: Filters = {
  number: {
    parameters: [],
    apply(input) {
      if (isNumber(input)) return input;
      if (typeof input === 'boolean') return Number(input);
      if (typeof input !== 'string') throw wrongKind('text or a number', input);
      if (NUMERAL.test(asText(input).trim())) return read(input.trim().replaceAll(',', ''));
      throw new ValueError('The text is not a number', 'Give it digits, such as "1,234.5".');
    },
  },
  abs: {
    parameters: [],
    apply(input) {
      const number = asNumber(input);
      return compareNumbers(number, 0) < 0 ? negate(number) : number;
    },
  },
  round: {
    parameters: ['digits?'],
    // Intl rounds the decimal as written: 1.005 gives 1.01, where scaling by 100 gives 1.
    apply: (input, [digits = 0]) => read(format(input, digits, { useGrouping: false })),
  },
  thousands: {
    parameters: ['digits?'],
    apply: (input, [digits]) => format(input, digits, { maximumFractionDigits: 2 }),
  },
  percent: {
    parameters: ['digits?'],
    apply: (input, [digits]) =>
      format(input, digits, { style: 'percent', maximumFractionDigits: 1 }),
  },
  currency: {
    parameters: ['code?', 'digits?'],
    apply(input, [code = 'USD', digits]) {
      if (typeof code !== 'string' || !/^[a-z]{3}$/i.test(code)) {
        throw new ValueError('Expected a currency code', 'Use three letters, such as "KRW".');
      }
      return format(input, digits, { style: 'currency', currency: code });
    },
  },
};

function read(numeral: string): Numeric {
  const nearest = finite(Number(numeral));
  const number = toNumber(numeral);
  return typeof number === 'number' ? nearest : number;
}

function format(value: Json, digits: Json | undefined, options: Intl.NumberFormatOptions): string {
  spend(WORK.intl);
  const exactly = digits === undefined ? undefined : asInteger(digits, 0, 20);
  const number = asNumber(value);
  const style: Intl.NumberFormatOptions = {
    ...options,
    ...(exactly !== undefined && {
      minimumFractionDigits: exactly,
      maximumFractionDigits: exactly,
    }),
    signDisplay: 'negative',
  };
  if (typeof number === 'number') return number.toLocaleString('en-US', style);
  finite(Number(number));
  // Only `Intl.NumberFormat` accepts a numeral with all its digits, and it is slow to construct.
  spend(WORK.compiling);
  return new Intl.NumberFormat('en-US', style).format(number.digits as Intl.StringNumericLiteral);
}
