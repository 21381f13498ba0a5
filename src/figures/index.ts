import type { Figure, Source } from '../core/figure.js';
import type { Json } from '../core/json.js';
import { ClaimReader } from './answer/claims.js';
import { scan, type Scan } from './answer/scan.js';
import { sentencesOf, type Sentence } from './answer/sentences.js';
import { AmountChecker } from './check/amounts.js';

import { checkCode } from './check/codes.js';
import { checkDate } from './check/dates.js';
import type { Finding } from './check/finding.js';
import { SourceData } from './sources/index.js';
import type { Span } from './text/span.js';

/**
 * Traces each figure of an answer to the data, in order. `sources/` lays the data out as tables,
 * `answer/` reads what each sentence claims, and `check/` compares the two.
 */
export function traceFigures(answer: Json, sources: Source[]): Figure[] {
  const data = new SourceData(sources);
  const amounts = new AmountChecker(data);
  const scans = new Map<string, Scan>();
  const scanOf = (text: string): Scan => {
    const scanned = scans.get(text) ?? scan(text, data);
    scans.set(text, scanned);
    return scanned;
  };

  return sentencesOf(answer).flatMap((sentence) => {
    const { text, offsets, headings, previous } = sentence;
    const scanned = scanOf(text);
    const isWritten = ({ start }: Span): boolean => (offsets[start] ?? -1) >= 0;
    if (![...scanned.amounts, ...scanned.dates, ...scanned.codes].some(isWritten)) return [];

    const claims = new ClaimReader(scanned, {
      headings: headings.map(scanOf),
      previous: scanOf(previous ?? ''),
    });
    const numbers = claims.ofAmounts().filter(({ amount }) => isWritten(amount));
    const findings = new Map<Span, Finding | undefined>(amounts.check(numbers));

    const measured = scanned.amounts.filter((it) =>
      findings.get(it)?.cells.every(({ column }) => column),
    );
    for (const date of scanned.dates.filter(isWritten))
      findings.set(date, checkDate(date, claims.ofDate(date, measured), data));
    for (const code of scanned.codes.filter(isWritten))
      findings.set(code, checkCode(text.slice(code.start), data));

    return [...findings]
      .flatMap(([span, finding]) => (finding ? [figureOf(sentence, span, finding)] : []))
      .sort((a, b) => a.start - b.start);
  });
}

function figureOf(
  { written, offsets, path }: Sentence,
  span: Span,
  { correction, ...found }: Finding,
): Figure {
  const start = offsets[span.start] ?? 0;
  // The figure's text must be contiguous, so in "**41**건" it ends with the emphasis.
  const last = offsets
    .slice(span.start, span.end)
    .findLastIndex((offset, at) => offset === start + at);
  const text = written.slice(start, start + last + 1);
  if (found.verdict === 'traced') return { text, path, start, ...found };
  const fault = found.verdict === 'contradicted' ? 'does not fit the data' : 'is not in the data';
  return {
    text,
    path,
    start,
    ...found,
    problem: `"${text}" ${fault}${correction ? `: ${correction}` : ''}.`,
  };
}
