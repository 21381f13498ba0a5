import type { SourceData } from '../sources/index.js';
import { citationsOf } from './describe.js';
import { quoted, untraced, type Finding } from './finding.js';
import { cellWith } from './matches.js';

/** Checks the version, address or id at the start of `text`. Its digits must match exactly. */
export function checkCode(text: string, data: SourceData): Finding {
  const digits = /[\d.]*\d/.exec(text)?.[0] ?? '';
  const quote = data.texts.find(digits);
  if (quote) return quoted(quote);
  const cell = String(Number(digits)) === digits ? cellWith(Number(digits), data) : undefined;
  return cell ? { verdict: 'traced', cells: citationsOf(cell) } : untraced();
}
