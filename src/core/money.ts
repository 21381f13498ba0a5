/** Money is a whole number of millionths of a US dollar, so sums are exact. */
export type Micros = number;

export function toMicros(usd: number): Micros {
  return Math.round(usd * 1e6);
}

export function toUsd(micros: Micros): number {
  return micros / 1e6;
}

const formats: Partial<Record<number, Intl.NumberFormat>> = {};

/**
 * `$2.00`, but `$0.0042`: a cost under ten cents gets more digits, so that it does not show as
 * zero.
 */
export function formatUsd(micros: Micros): string {
  const maximumFractionDigits = micros < 100 ? 6 : micros < 100_000 ? 4 : 2;
  const format = (formats[maximumFractionDigits] ??= new Intl.NumberFormat('en-US', {
    style: 'currency',
    currency: 'USD',
    maximumFractionDigits,
  }));
  return format.format(toUsd(micros));
}
