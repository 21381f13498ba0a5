// Golden files pin what users and stored data depend on. A difference is a change of behaviour.
// When the change is meant, rewrite the files with this command, and read their diff:
//
//   npm run build && UPDATE_GOLDEN=1 npm run jest -- --selectProjects offline --testPathPatterns test/golden
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';

const WIDTH = 140;

export const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

/** Compares `value` with `fixtures/expected/<name>.json`. */
export function expectGolden(name, value) {
  compare(`${name}.json`, `${format(JSON.parse(JSON.stringify(value)), '')}\n`);
}

/** Compares `lines` with `fixtures/expected/<name>.txt`. */
export function expectGoldenLines(name, lines) {
  compare(`${name}.txt`, `${lines.join('\n')}\n`);
}

function compare(name, text) {
  const file = fixture(`expected/${name}`);
  if (process.env.UPDATE_GOLDEN === '1') {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
  expect(text).toBe(readFileSync(file, 'utf8'));
}

/** JSON in which a list or an object takes one line if it fits. */
function format(value, indent) {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  const isList = Array.isArray(value);
  const parts = Object.entries(value).map(
    ([key, item]) => (isList ? '' : `${JSON.stringify(key)}: `) + format(item, inner),
  );
  const [open, close] = isList ? '[]' : '{}';
  const line = open + parts.join(', ') + close;
  if (indent.length + line.length <= WIDTH && !line.includes('\n')) return line;
  return `${open}\n${inner}${parts.join(`,\n${inner}`)}\n${indent}${close}`;
}
