import { invalidInput } from '../../core/errors.js';
import { quoteValue } from '../shared/quote.js';

declare const encoded: unique symbol;

/** A URL path that only `path` can make. */
export type Path = string & { [encoded]: true };

/**
 * Builds a URL path, as in path`/repos/${owner}/${name}`. Each value is encoded so that it cannot
 * leave its segment. An array gives one segment per item.
 */
export function path(parts: readonly string[], ...values: (string | number | string[])[]): Path {
  const segments = values.map((value) => [value].flat().map(String).map(segment).join('/'));
  return String.raw({ raw: parts }, ...segments) as Path;
}

function segment(value: string): string {
  // URL parsers resolve dots even when they are encoded, and some proxies decode slashes first.
  const traverses = value.split(/[/\\]/).some((piece) => /^\.{0,2}$/.test(piece));
  if (!traverses && !/\p{Surrogate}/u.test(value)) return encodeURIComponent(value);
  throw invalidInput(
    `${quoteValue(value)} cannot be part of a URL path.`,
    'Give a name that is not empty, "." or "..", on either side of any slash.',
  );
}
