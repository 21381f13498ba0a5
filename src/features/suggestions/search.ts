import MiniSearch from 'minisearch';
import type { Skill } from '../../catalog/index.js';
import { searchTerms } from '../../core/search.js';

/** A match that scores less than this share of the best one has only a stray word in common. */
const WEAKEST_SHARE = 0.3;

/** Returns the matching skills, best first. */
export function searchSkills(skills: Skill[], words: string): Skill[] {
  const index = new MiniSearch({
    fields: ['name', 'description', 'inputs'],
    tokenize: searchTerms,
  });
  index.addAll(
    skills.map(({ name, description, inputs }, id) => ({
      id,
      name,
      description,
      inputs: inputs
        .flatMap(({ label, options = [] }) => [label, ...options.map((option) => option.label)])
        .join(' '),
    })),
  );
  const matches = index.search(words, {
    boost: { name: 3, description: 2 },
    prefix: (term) => term.length >= 4,
    fuzzy: (term) => (term.length >= 6 ? 1 : false),
  });
  const weakest = (matches[0]?.score ?? 0) * WEAKEST_SHARE;
  return matches.flatMap(({ id, score }) => (score >= weakest && skills[Number(id)]) || []);
}
