import { Secrets } from '../../../../src/core/secrets/index.js';
import { Masker } from '../../../../src/gateway/masking/masker.js';
import { Placeholders } from '../../../../src/gateway/masking/placeholders.js';

/** A case is a text in which each value to mask is written `⟦KIND value⟧`. */
const LABEL = /⟦([A-Z]+) ([^⟧]+)⟧/g;
export const secret = (value) => `⟦SECRET ${value}⟧`;
export const plain = (labelled) => labelled.replace(LABEL, '$2');

const masker = new Masker(
  { internalDomains: ['internal.corp', 'svc.cluster.local'], block: [] },
  new Secrets([]),
);

/** Where the masker put a placeholder, by position in the text that it was given. */
function maskedSpans(text) {
  const values = [];
  const recorder = { for: (kind, value) => `⟦${values.push({ kind, value }) - 1}⟧` };
  const labelled = masker
    .mask(text, recorder as Placeholders)
    .replace(/⟦(\d+)⟧/g, (_, index) => `⟦${values[index].kind} ${values[index].value}⟧`);
  return spansOf(labelled);
}

function spansOf(labelled) {
  return Array.from(labelled.matchAll(LABEL), ({ index, 1: kind, 2: value }) => {
    const start = plain(labelled.slice(0, index)).length;
    return { kind, value, start, end: start + value.length };
  });
}

/**
 * A miss is a labelled value of which any character gets out, or a secret masked as something that
 * would be restored. A false hit is a placeholder that touches no labelled value.
 */
export function measure(cases) {
  const result = { values: [], misses: [], falseHits: [] };
  for (const labelled of cases) {
    const wanted = spansOf(labelled);
    const found = maskedSpans(plain(labelled));
    const hides = (value) => (span) =>
      span.start <= value.start &&
      span.end >= value.end &&
      (value.kind !== 'SECRET' || span.kind === 'SECRET');
    const touches = (span) => (value) => span.start < value.end && span.end > value.start;
    const inCase = (span) => ({ kind: span.kind, value: span.value, labelled });
    result.values.push(...wanted);
    result.misses.push(...wanted.filter((value) => !found.some(hides(value))).map(inCase));
    result.falseHits.push(...found.filter((span) => !wanted.some(touches(span))).map(inCase));
  }
  return result;
}
