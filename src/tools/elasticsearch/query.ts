import { Type, type Static } from 'typebox';
import { SkillrailError } from '../../core/errors.js';
import { count } from '../../core/wording.js';
import { HttpError, path } from '../http/index.js';
import { connector } from './connector.js';
import { Coverage, incompleteReason } from './coverage.js';
import { inspectIndex } from './index-pattern.js';
import { withValuesEscaped } from './query-values.js';

const Document = Type.Record(Type.String(), Type.Unknown());
const SortKey = Type.Union([Type.String({ minLength: 1 }), Document]);

const Answer = Type.Object({
  ...Coverage.properties,
  hits: Type.Object({
    total: Type.Object({ value: Type.Integer() }),
    hits: Type.Array(Type.Object({ _source: Type.Optional(Document) })),
  }),
});

export const query = connector.tool({
  name: 'elasticsearch_query',
  description: 'Searches Elasticsearch or OpenSearch, and gives the documents and their count.',
  effect: 'read',
  input: Type.Object({
    index: Type.String({ description: 'An index, or a pattern such as logs-checkout-*.' }),
    query: Type.Record(Type.String(), Type.Unknown(), {
      default: { match_all: {} },
      description: 'A query in the Query DSL.',
    }),
    size: Type.Integer({
      minimum: 0,
      maximum: 10_000,
      default: 100,
      description: 'The most documents to return. 0 only counts them.',
    }),
    sort: Type.Optional(
      Type.Union([...SortKey.anyOf, Type.Array(SortKey)], {
        description: 'Such as "@timestamp:desc", a sort in the Query DSL, or a list of either.',
      }),
    ),
  }),
  output: Type.Object({
    hits: Type.Array(Document, { description: "Each document's _source." }),
    total: Type.Integer({ description: 'How many matched, returned or not.' }),
    truncated: Type.Boolean({ description: 'True when size left some out.' }),
    incomplete: Type.Union([Type.String(), Type.Null()], {
      description: 'Why part of the data was not searched, so that total is too low.',
    }),
  }),
  main: 'hits',
  examples: [
    {
      input: {
        index: 'logs-checkout-*',
        query: { match: { level: 'ERROR' } },
        size: 1,
        sort: '@timestamp:desc',
      },
      output: {
        hits: [{ '@timestamp': '2026-01-05T08:59:41Z', level: 'ERROR', message: 'Pool exhausted' }],
        total: 214,
        truncated: true,
        incomplete: null,
      },
    },
  ],
  patternArguments: ['index', 'query'],
  async inspect(input, context) {
    withValuesEscaped(input.query, context.patterns);
    return inspectIndex(input, context);
  },
  async run({ index, query, size, sort }, { http, patterns }) {
    const reply = await http
      .read({
        path: path`/${index}/_search`,
        // Without this, a wildcard that matches no index looks like a search with no hits.
        query: { allow_no_indices: false },
        json: {
          query: withValuesEscaped(query, patterns),
          size,
          sort: sort && [sort].flat().flatMap(sortKeys),
          track_total_hits: true,
        },
      })
      .catch((error: unknown) => {
        const isMissing = error instanceof HttpError && error.detail.startsWith('no such index');
        throw isMissing ? noIndex(index) : error;
      });
    const answer = reply.json(Answer);
    const total = answer.hits.total.value;
    const incomplete = incompleteReason(answer);
    if (incomplete && total === 0) {
      throw new SkillrailError(
        'unavailable',
        `The search of ${index} is incomplete (${incomplete}), so its empty result cannot be trusted.`,
        {
          fix: "Check the cluster's health, and that the query suits every index.",
          summary: "Elasticsearch's search is incomplete",
        },
      );
    }
    if (answer._shards.total === 0) throw noIndex(index);
    const hits = answer.hits.hits.map(({ _source = {} }) => _source);
    return { hits, total, truncated: hits.length < total, incomplete };
  },
  fact({ hits, total, truncated, incomplete }) {
    const all = count(total, 'hit');
    const found = truncated ? `${hits.length} of ${all} (truncated)` : all;
    return incomplete ? `${found}, incomplete: ${incomplete}` : found;
  },
});

function sortKeys(key: Static<typeof SortKey>): Static<typeof SortKey>[] {
  if (typeof key !== 'string') return [key];
  return key.split(',').map((item) => {
    const [, field, order] = /^(.+):(asc|desc)$/.exec(item.trim()) ?? [];
    return field ? { [field]: order } : item.trim();
  });
}

function noIndex(index: string): SkillrailError {
  return new SkillrailError(
    'not_found',
    `An index is missing for ${index}, so nothing was searched.`,
    {
      fix: 'Check each name, and that the credentials may read it.',
    },
  );
}
