import { Type } from 'typebox';
import { PLACEHOLDER } from '../../../catalog/index.js';
import { SkillrailError } from '../../../core/errors.js';
import { isObject, type Json, type JsonObject } from '../../../core/json.js';
import { textOrJson } from '../../../core/json-text.js';
import { Coverage, incompleteReason } from '../../elasticsearch/coverage.js';
import { HttpError, path, type HttpClient, type Reply } from '../../http/index.js';
import { dimensionsOf, fieldsFor, mapFields, type Fields } from './fields.js';
import { assertFillable, fillPatterns, DEFAULT_INDICES } from './index-patterns.js';
import { anyOf, Capabilities, Mappings } from './mappings.js';
import { readIndexName, spellingsOf } from './names.js';
import type { LogStore, LineBatch, Search, LogCounts, Tally, Values } from './store.js';

const MAX_TALLIES = 5000;
const FIELDS_PER_REQUEST = 70;
/** Most of the default patterns match no index, which must not be an error. */
const LENIENT = { ignore_unavailable: true, allow_no_indices: true };

const Document = Type.Unsafe<JsonObject>({ type: 'object' });
const Buckets = Type.Array(Type.Object({ key: Document, doc_count: Type.Integer() }));
const Counts = Type.Object({
  ...Coverage.properties,
  aggregations: Type.Optional(Type.Object({ tallies: Type.Object({ buckets: Buckets }) })),
});
const Hit = Type.Object({
  _index: Type.String(),
  _source: Type.Optional(Document),
  fields: Type.Optional(Document),
});
const Hits = Type.Object({ hits: Type.Object({ hits: Type.Array(Hit) }) });

export const elasticsearchStore: LogStore = {
  setting: 'index',
  calls: (workload, { index = DEFAULT_INDICES.join() }) =>
    fillPatterns(index, workload).map((pattern) => ({
      tool: 'elasticsearch_query',
      arguments: { index: pattern, query: { match_all: {} }, size: 100 },
    })),
  async aggregate(search, http) {
    const { index } = search.settings;
    if (index) return new IndexSearch(index, search, http).aggregate();
    return new IndexSearch(DEFAULT_INDICES.join(), search, http)
      .aggregate()
      .catch((error: unknown) => {
        if (!(error instanceof HttpError) || error.status !== 403) throw error;
        return new IndexSearch(DEFAULT_INDICES[0] ?? '', search, http).aggregate();
      });
  },
};

class IndexSearch {
  readonly #pattern: string;

  constructor(
    private readonly setting: string,
    private readonly search: Search,
    private readonly http: HttpClient,
  ) {
    assertFillable(setting, search.workload);
    this.#pattern = fillPatterns(setting, search.workload).join();
  }

  async aggregate(): Promise<LogCounts> {
    const { workload, settings, ownLocation, start, end } = this.search;
    const usual = fieldsFor(settings, casesOf);
    const mappings = await this.#mappings([...usual.time, ...dimensionsOf(usual)]);
    const { message, error, stack, status } = usual;
    const fields = {
      ...mapFields(usual, (names) => names.filter((name) => mappings.has(name))),
      // These fields are read from `_source`, so they need no mapping.
      message,
      error,
      stack,
      status,
      time: usual.time.filter((name) => mappings.isTime(name)),
    };
    const period = mappings.between(fields.time, start, end);
    const owners = ownLocation ? ['own', 'shared'] : ['own'];
    const ownIndices = mappings.indices.filter((index) =>
      owners.includes(this.#readName(index).owner),
    );
    const mayBeOwn = anyOf([
      { terms: { _index: ownIndices } },
      ...[...fields.service, ...fields.workload].map((field) =>
        mappings.matches(field, spellingsOf(workload.service)),
      ),
    ]);
    const counted =
      mappings.indices.length > 0
        ? await this.#count([period, mayBeOwn], dimensionsOf(fields), mappings)
        : { tallies: [], incomplete: null };
    return {
      searched: settings.index ? this.#pattern : 'Elasticsearch',
      fields,
      ...counted,
      read: (tallies, maxLines) =>
        this.#read([period, ...filtersFor(tallies, fields, mappings)], fields, maxLines),
    };
  }

  async #mappings(names: string[]): Promise<Mappings> {
    const asked = names.flatMap((name) => [name, `${name}.keyword`]);
    // OpenSearch accepts field names only in the URL, which is limited to 4 KB.
    const batches = Array.from({ length: Math.ceil(asked.length / FIELDS_PER_REQUEST) }, (_, at) =>
      asked.slice(at * FIELDS_PER_REQUEST, (at + 1) * FIELDS_PER_REQUEST),
    );
    const answers = await Promise.all(
      batches.map(async (batch) => {
        const reply = await this.http.read({
          path: path`/${this.#pattern}/_field_caps`,
          query: { ...LENIENT, include_unmapped: true, fields: batch.join() },
        });
        return reply.json(Capabilities);
      }),
    );
    const fields = Object.fromEntries(answers.flatMap((answer) => Object.entries(answer.fields)));
    return new Mappings({ indices: answers[0]?.indices ?? [], fields });
  }

  async #count(
    filter: JsonObject[],
    dimensions: string[],
    mappings: Mappings,
  ): Promise<Pick<LogCounts, 'tallies' | 'incomplete'>> {
    const sources = [
      { index: { terms: { field: '_index' } } },
      ...dimensions.map((field, at) => ({ [`field${at}`]: mappings.valueSource(field) })),
    ];
    const reply = await this.#ask({
      size: 0,
      query: { bool: { filter } },
      aggs: { tallies: { composite: { size: MAX_TALLIES, sources } } },
    });
    const answer = reply.json(Counts);
    const buckets = answer.aggregations?.tallies.buckets ?? [];
    if (buckets.length === MAX_TALLIES) {
      throw new SkillrailError(
        'failed',
        'The logs have too many services, environments and levels.',
        {
          fix: 'Narrow logs.index, or name the right logs.fields, under "services" in the config.',
        },
      );
    }
    const tallies = buckets.map(({ key, doc_count: count }) => {
      const location = textOrJson(key.index ?? '');
      const values = valuesOf(dimensions, (_, at) => key[`field${at}`]);
      return { location, ...this.#readName(location), values, count };
    });
    return { tallies, incomplete: incompleteReason(answer) };
  }

  async #read(filter: JsonObject[], fields: Fields, maxLines: number): Promise<LineBatch> {
    const dimensions = dimensionsOf(fields);
    const reply = await this.#ask({
      size: maxLines,
      // Sample randomly, because the newest lines would miss a burst that ended a minute ago.
      query: {
        function_score: { query: { bool: { filter } }, random_score: {}, boost_mode: 'replace' },
      },
      _source: [...fields.message, ...fields.error, ...fields.stack, ...fields.status],
      fields: [...fields.time, ...dimensions],
    });
    const lines = reply.json(Hits).hits.hits.map(({ _index, _source = {}, fields: held = {} }) => {
      const first = (name: string): Json | undefined => [held[name]].flat()[0];
      return {
        time: fields.time.map((name) => epochMs(first(name))).find(Boolean) ?? this.search.end,
        location: _index,
        values: { ...flatten(_source), ...valuesOf(dimensions, first) },
      };
    });
    return { lines, bytes: reply.text.length };
  }

  #ask(json: object): Promise<Reply> {
    return this.http.read({ path: path`/${this.#pattern}/_search`, query: LENIENT, json });
  }

  #readName(index: string): Pick<Tally, 'owner' | 'hint'> {
    return readIndexName(index, this.search.workload, this.setting.replace(PLACEHOLDER, ' '));
  }
}

/** Matches every line of the tallies, and possibly others that combine their values. */
function filtersFor(tallies: Tally[], fields: Fields, mappings: Mappings): JsonObject[] {
  const byField = dimensionsOf(fields).map((field) => {
    const values = new Set(tallies.map((tally) => tally.values[field]));
    const absent = values.has(undefined) ? [{ bool: { must_not: mappings.exists(field) } }] : [];
    return anyOf([
      mappings.matches(
        field,
        [...values].filter((value) => value !== undefined),
      ),
      ...absent,
    ]);
  });
  return [{ terms: { _index: tallies.map(({ location }) => location) } }, ...byField];
}

function valuesOf(names: string[], read: (name: string, at: number) => Json | undefined): Values {
  return Object.fromEntries(
    names.flatMap((name, at) => {
      const value = read(name, at) ?? null;
      return value === null ? [] : [[name, textOrJson(value)]];
    }),
  );
}

/** Adds the spellings `Level` and `LEVEL`, as .NET and the collector's raw mode write them. */
function casesOf(name: string): string[] {
  const capitalised = name.charAt(0).toUpperCase() + name.slice(1);
  return [name, capitalised, ...(/^[a-z_]+$/.test(name) ? [name.toUpperCase()] : [])];
}

function epochMs(value: Json | undefined): number {
  const text = textOrJson(value ?? '');
  const number = Number(text);
  if (Number.isNaN(number)) return Date.parse(text);
  return Math.round(number < 1e11 ? number * 1000 : number);
}

/** Flattens a document to dotted keys, so nested and dotted fields look the same. */
function flatten(value: Json, name = '', into: Values = {}): Values {
  if (Array.isArray(value)) into[name] = value.map(textOrJson).join('\n');
  else if (isObject(value))
    for (const [key, inner] of Object.entries(value))
      flatten(inner, name ? `${name}.${key}` : key, into);
  else if (value !== null) into[name] = textOrJson(value);
  return into;
}
