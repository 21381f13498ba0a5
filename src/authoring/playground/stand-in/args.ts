import { isObject, type Json } from '../../../core/json.js';
import { refuse } from './refusal.js';

/** A call's arguments. Slack accepts a JSON body, or a form with structures as JSON text. */
export class Args {
  readonly values: Record<string, string>;

  constructor(fields: object) {
    this.values = Object.fromEntries(
      Object.entries(fields as Record<string, unknown>)
        .filter(([, value]) => value !== null && value !== undefined)
        .map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)]),
    );
  }

  static parse(body: string, contentType = ''): Args {
    if (!contentType.startsWith('application/json')) {
      return new Args(Object.fromEntries(new URLSearchParams(body)));
    }
    const fields = parseJson(body, 'invalid_json');
    return isObject(fields) ? new Args(fields) : refuse('json_not_object');
  }

  optional(name: string): string | undefined {
    return this.values[name] || undefined;
  }

  required(name: string): string {
    return this.optional(name) ?? refuse('invalid_arguments', `missing required field: ${name}`);
  }

  flag(name: string): boolean {
    return this.values[name] === 'true' || this.values[name] === '1';
  }

  json(name: string, errorWhenMalformed = 'invalid_arguments'): Json | undefined {
    const text = this.optional(name);
    return text === undefined ? undefined : parseJson(text, errorWhenMalformed);
  }

  /** The page that `cursor` and `limit` select, with the reply's pagination fields. */
  page<T>(
    items: readonly T[],
    keyOf: (item: T) => string,
    most = 1000,
  ): { items: T[]; paging: object } {
    const cursor = this.optional('cursor');
    const start = cursor ? items.findIndex((item) => btoa(keyOf(item)) === cursor) : 0;
    if (start < 0) refuse('invalid_cursor');
    const end = start + Math.min(Number(this.optional('limit')) || 100, most);
    const next = items[end];
    return {
      items: items.slice(start, end),
      paging: {
        has_more: next !== undefined,
        response_metadata: { next_cursor: next === undefined ? '' : btoa(keyOf(next)) },
      },
    };
  }
}

function parseJson(text: string, errorWhenMalformed: string): Json {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return refuse(errorWhenMalformed);
  }
}
