import type { Json } from '../../core/json.js';
import { spend, WORK } from '../allowance.js';
import { ValueFault } from '../errors.js';
import { finite } from '../operators.js';
import { asInteger, asNumber, asText, wrongKind, type Filters } from './filter.js';

// A comma counts only between groups of three, so "1,5" is refused and never read as 15.
const NUMERAL = /^[+-]?(?:(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

export const numberFilters: Filters = {
  number: {
    parameters: [],
    apply(input) {
      if (typeof input === 'number' || typeof input === 'boolean') return Number(input);
      if (typeof input !== 'string') throw wrongKind('text or a number', input);
      if (NUMERAL.test(asText(input).trim())) return finite(Number(input.replaceAll(',', '')));
      throw new ValueFault('The text is not a number', 'Give it digits, such as "1,234.5".');
    },
  },
  abs: { parameters: [], apply: (input) => Math.abs(asNumber(input)) },
  round: {
    parameters: ['digits?'],
    // Intl rounds the decimal as written: 1.005 gives 1.01, where scaling by 100 gives 1.
    apply: (input, [digits = 0]) => Number(format(input, digits, { useGrouping: false })),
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
        throw new ValueFault('Expected a currency code', 'Use three letters, such as "KRW".');
      }
      return format(input, digits, { style: 'currency', currency: code });
    },
  },
};

function format(value: Json, digits: Json | undefined, options: Intl.NumberFormatOptions): string {
  spend(WORK.intl);
  const exactly = digits === undefined ? undefined : asInteger(digits, 0, 20);
  return asNumber(value).toLocaleString('en-US', {
    ...options,
    ...(exactly !== undefined && {
      minimumFractionDigits: exactly,
      maximumFractionDigits: exactly,
    }),
    signDisplay: 'negative',
  });
}
