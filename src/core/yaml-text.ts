import { dump, DUMP_SCHEMA, type DumpOptions } from 'js-yaml';
import { LongNumber } from './numbers.js';

const schema = DUMP_SCHEMA.withTags(
  ...DUMP_SCHEMA.implicitScalarTags.flatMap((tag) => {
    const isInteger = tag.tagName.endsWith(':int');
    if (!isInteger && !tag.tagName.endsWith(':float')) return [];
    const isLong = (value: unknown): boolean =>
      value instanceof LongNumber && value.isInteger === isInteger;
    return {
      ...tag,
      identify: (value: unknown) => isLong(value) || tag.identify(value),
      represent: (value: unknown) => (isLong(value) ? String(value) : tag.represent(value)),
    };
  }),
);

/** Writes YAML with no folded lines, and with each `LongNumber` as a number. */
export function stringifyYaml(value: unknown, options?: DumpOptions): string {
  return dump(value, { schema, lineWidth: -1, noRefs: true, ...options });
}
