import { Type, type Static } from 'typebox';
import type { JsonObject } from '../../../core/json.js';

export const Capabilities = Type.Object({
  indices: Type.Array(Type.String()),
  fields: Type.Record(
    Type.String(),
    Type.Record(
      Type.String(),
      Type.Object({
        /** Missing if every index maps the field to this type. */
        indices: Type.Optional(Type.Array(Type.String())),
      }),
    ),
  ),
});

type Kind = 'keyword' | 'text' | 'number' | 'date';

const KINDS: [RegExp, Kind][] = [
  // Omits constant_keyword, for which OpenSearch aggregates the index name instead of the value.
  [/^(?:keyword|wildcard)$/, 'keyword'],
  [/^(?:text|match_only_text)$/, 'text'],
  [/^(?:long|integer|short|byte|double|float)$/, 'number'],
  [/^date/, 'date'],
];

/** A Painless script that reads a field whose type differs between indices, or is only text. */
const READ_VALUE = `
  def path = params.paths[doc['_index'].value];
  if (path == null) return null;
  if (path != '') return doc[path].size() == 0 ? null : doc[path].value.toString();
  def open = [[params._source, params.name]];
  while (!open.isEmpty()) {
    def next = open.remove(0);
    for (def entry : next[0].entrySet()) {
      def key = entry.getKey();
      def value = entry.getValue();
      if (value instanceof Map) {
        if (next[1].startsWith(key + '.')) open.add([value, next[1].substring(key.length() + 1)]);
      } else if (key == next[1] && value != null) return value.toString();
    }
  }
  return null;`;

/** One field's mapping in a set of indices. */
interface Mapping {
  /** The field to ask for: `level`, or its `level.keyword`. */
  path: string;
  kind: Kind;
  indices: string[];
}

export function anyOf(should: JsonObject[]): JsonObject {
  return should.length > 0 ? { bool: { should, minimum_should_match: 1 } } : { match_none: {} };
}

/** Builds queries that suit each index's own mapping, since one wrong type fails a whole shard. */
export class Mappings {
  readonly indices: string[];
  readonly #fields: Static<typeof Capabilities>['fields'];

  constructor({ indices, fields }: Static<typeof Capabilities>) {
    this.indices = indices;
    this.#fields = fields;
  }

  has(field: string): boolean {
    return this.#of(field).length > 0;
  }

  /** Whether some index maps the field as a date or a number. */
  isTime(field: string): boolean {
    return this.#of(field).some(({ kind }) => kind === 'date' || kind === 'number');
  }

  exists(field: string): JsonObject {
    return this.#where(field, ({ path }) => ({ exists: { field: path } }));
  }

  /** Ignores case. In a text field `checkout` matches `checkout-worker`, so callers recheck. */
  matches(field: string, values: string[]): JsonObject {
    const numbers = values.filter((value) => /^\d{1,9}$/.test(value));
    return this.#where(field, ({ path, kind }) => {
      if (kind === 'number')
        return anyOf(numbers.map((n) => ({ match: { [path]: { query: n, lenient: true } } })));
      if (kind === 'text')
        return anyOf(
          values.map((query) => ({ match_phrase: { [path]: { query, zero_terms_query: 'all' } } })),
        );
      if (kind === 'date') return undefined;
      return anyOf(
        values.map((value) => ({ term: { [path]: { value, case_insensitive: true } } })),
      );
    });
  }

  /** Filters on a document's first time field. A number is epoch seconds or milliseconds. */
  between(fields: string[], start: number, end: number): JsonObject {
    const within = ({ path, kind }: Mapping): JsonObject | undefined => {
      // Every shard parses every clause, so a number's range must be valid for a date as well.
      const range = (unit: number): JsonObject => ({
        range: {
          [path]: {
            gte: Math.floor(start / unit),
            lte: Math.ceil(end / unit),
            format: 'epoch_millis',
          },
        },
      });
      if (kind === 'date') return range(1);
      return kind === 'number' ? anyOf([range(1), range(1000)]) : undefined;
    };
    const hasTime = (field: string): JsonObject =>
      this.#where(field, (mapping) => within(mapping) && { exists: { field } });
    return anyOf(
      fields.map((field, at) => ({
        bool: { filter: this.#where(field, within), must_not: fields.slice(0, at).map(hasTime) },
      })),
    );
  }

  /** A source of a composite aggregation. */
  valueSource(field: string): JsonObject {
    const mappings = this.#of(field);
    const [only, ...others] = mappings;
    // An index that maps the path to another type would fail the aggregation.
    const types = Object.keys(this.#fields[only?.path ?? ''] ?? {}).filter(
      (type) => type !== 'unmapped',
    );
    if (only?.kind === 'keyword' && others.length === 0 && types.length === 1)
      return { terms: { field: only.path, missing_bucket: true } };
    const paths = Object.fromEntries(
      mappings.flatMap(({ path, kind, indices }) =>
        indices.map((index) => [index, kind === 'text' ? '' : path]),
      ),
    );
    const script = { source: READ_VALUE, params: { name: field, paths } };
    return { terms: { script, missing_bucket: true } };
  }

  #where(field: string, query: (mapping: Mapping) => JsonObject | undefined): JsonObject {
    return anyOf(
      this.#of(field).flatMap((mapping) => {
        const filter = query(mapping);
        if (!filter) return [];
        if (mapping.indices.length === this.indices.length) return [filter];
        return [{ bool: { filter: [{ terms: { _index: mapping.indices } }, filter] } }];
      }),
    );
  }

  #of(field: string): Mapping[] {
    const exact = this.#written(`${field}.keyword`).filter(({ kind }) => kind === 'keyword');
    const covered = new Set(exact.flatMap(({ indices }) => indices));
    const rest = this.#written(field).map((mapping) => ({
      ...mapping,
      indices: mapping.indices.filter((index) => !covered.has(index)),
    }));
    return [...exact, ...rest.filter(({ indices }) => indices.length > 0)];
  }

  #written(path: string): Mapping[] {
    const types = Object.hasOwn(this.#fields, path) ? this.#fields[path] : undefined;
    return Object.entries(types ?? {}).flatMap(([type, { indices = this.indices }]) => {
      const kind = kindOf(type);
      return kind ? [{ path, kind, indices }] : [];
    });
  }
}

function kindOf(type: string): Kind | undefined {
  return KINDS.find(([pattern]) => pattern.test(type))?.[1];
}
