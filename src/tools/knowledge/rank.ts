import { searchTerms } from '../../core/search.js';
import { startOf } from '../../core/text.js';

const EXCERPT_CHARACTERS = 1200;
/** A match needs at least this fraction of the query's words. */
const MIN_MATCH_RATIO = 1 / 3;

interface Text {
  title: string;
  text: string;
}

/** Returns the texts that match the query, best first. */
export async function rank<T extends Text>(texts: T[], query: string): Promise<T[]> {
  const { default: MiniSearch } = await import('minisearch');
  const index = new MiniSearch({ fields: ['title', 'text'], tokenize: searchTerms });
  await index.addAllAsync(texts.map(({ title, text }, id) => ({ id, title, text })));
  const stems = stemsOf(query);
  return index
    .search(query, { boost: { title: 2 } })
    .filter(({ queryTerms }) => countIn(queryTerms, stems) >= stems.length * MIN_MATCH_RATIO)
    .flatMap(({ id }) => texts[id as number] ?? []);
}

/** Returns a short text whole, and a long one starting at the line that best matches the query. */
export function excerptOf(text: string, query: string): string {
  if (text.length <= EXCERPT_CHARACTERS) return text.trim();
  const stems = stemsOf(query);
  const lines = text.split('\n');
  const scores = lines.map((line) => countIn(searchTerms(line), stems));
  const best = scores.indexOf(scores.reduce((most, score) => Math.max(most, score)));
  const rest = lines.slice(best).join('\n').trim();
  const lead = best > 0 ? '…' : '';
  if (rest.length <= EXCERPT_CHARACTERS) return lead + rest;
  // Cut between words, because masking would not recognise half of a secret.
  const kept = startOf(rest, EXCERPT_CHARACTERS).replace(/\s\S*$/, '');
  return `${lead}${kept}…`;
}

/** Takes each word's first term, which ignores Korean endings and the `api` of `checkout-api`. */
function stemsOf(query: string): string[] {
  return [...new Set(query.split(/\s+/).flatMap((word) => searchTerms(word)[0] ?? []))];
}

function countIn(terms: string[], stems: string[]): number {
  return stems.filter((stem) => terms.includes(stem)).length;
}
