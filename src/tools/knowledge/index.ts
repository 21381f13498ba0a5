import { Type, type Static } from 'typebox';
import { DOC_FRESH_DAYS, isStale, listDocs, type Config, type Doc } from '../../catalog/index.js';
import type { PastRun } from '../../core/past-runs.js';
import type { Clock } from '../../core/ports.js';
import { defineTool, type Tool } from '../../core/tool.js';
import { count } from '../../core/wording.js';
import { excerptOf, rank } from './rank.js';

const Result = Type.Object({
  kind: Type.Enum(['doc', 'run']),
  title: Type.String(),
  source: Type.String({ description: "A doc's path, or a run's skill and id." }),
  date: Type.Union([Type.String(), Type.Null()], {
    description: 'When a doc was last verified, or a run was made.',
  }),
  labels: Type.Array(Type.String(), { description: 'Warnings to show wherever it is quoted.' }),
  excerpt: Type.String(),
});

type Entry = Omit<Static<typeof Result>, 'excerpt'> & { text: string };

const RUN_LABELS = { sample: 'sample data', fallback: 'written without a model' };

export function knowledgeTools(config: Config, clock: Clock): Tool[] {
  const search = defineTool({
    name: 'knowledge_search',
    description:
      'Searches runbooks and other docs, and the replies of earlier runs, by words in English or Korean.',
    effect: 'read',
    input: Type.Object({
      query: Type.String({ minLength: 1, maxLength: 1000, description: 'The words to look for.' }),
      skills: Type.Optional(
        Type.Array(Type.String(), { description: 'Whose runs to search. By default, any skill.' }),
      ),
      limit: Type.Integer({
        minimum: 1,
        maximum: 20,
        default: 3,
        description: 'The most docs to return, and the most runs.',
      }),
    }),
    output: Type.Object({
      results: Type.Array(Result, { description: 'Docs and then runs, each best first.' }),
      summary: Type.String({ description: 'What was searched and found, in a sentence or two.' }),
      truncated: Type.Boolean({ description: 'True when there may be other matches.' }),
    }),
    main: 'results',
    examples: [
      {
        input: { query: 'database connections run out', limit: 3 },
        output: {
          results: [
            {
              kind: 'doc',
              title: 'Database connections run out',
              source: '_docs/connections.md',
              date: '2026-01-05',
              labels: [],
              excerpt: 'Compare the pool size with the last release.',
            },
          ],
          summary: '1 of 4 docs matched. None of 12 earlier runs matched.',
          truncated: false,
        },
      },
    ],
    async run({ query, skills, limit }, context) {
      const docs = listDocs(config).map((doc) => docEntry(doc, clock.now()));
      const { runs, partial, dropped } = await context.pastRuns(skills);
      // Ranked separately, so that a repeating alert's runs cannot crowd out its runbook.
      const [inDocs, inRuns] = [await rank(docs, query), await rank(runs.map(runEntry), query)];
      const best = [...inDocs.slice(0, limit), ...inRuns.slice(0, limit)];
      const tallies = [tally(inDocs, docs, 'doc'), tally(inRuns, runs, 'earlier run')];
      const gaps = [
        partial && 'Not all of the history was read.',
        dropped && `Retention has dropped the content of ${count(dropped, 'older run')}.`,
      ];
      return {
        results: best.map(({ text, ...entry }) => ({ ...entry, excerpt: excerptOf(text, query) })),
        summary: [...tallies, ...gaps].filter(Boolean).join(' '),
        truncated: partial || best.length < inDocs.length + inRuns.length,
      };
    },
    fact({ results, truncated }) {
      const found = results.length > 0 ? count(results.length, 'match', 'matches') : 'no matches';
      const hasSample = results.some(({ labels }) => labels.includes(RUN_LABELS.sample));
      return `${found}${truncated ? ' (truncated)' : ''}${hasSample ? ', with sample data' : ''}`;
    },
  });
  return [search];
}

function docEntry(doc: Doc, now: number): Entry {
  const { title, path, verified = null, text } = doc;
  const labels = isStale(doc, now) ? [`stale: not verified for over ${DOC_FRESH_DAYS} days`] : [];
  return { kind: 'doc', title, source: path, date: verified, labels, text };
}

function runEntry({ id, skill, title, text, requestedAt, labels }: PastRun): Entry {
  return {
    kind: 'run',
    title,
    source: `/${skill} ${id}`,
    date: new Date(requestedAt).toISOString(),
    labels: labels.map((label) => RUN_LABELS[label]),
    text,
  };
}

function tally(matches: unknown[], searched: unknown[], noun: string): string {
  if (searched.length === 0) return `There are no ${noun}s to search.`;
  return `${matches.length || 'None'} of ${count(searched.length, noun)} matched.`;
}
