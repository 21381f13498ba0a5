import { readFileSync } from 'node:fs';
import { development } from './corpus/development.js';
import { heldOut } from './corpus/held-out.js';
import { measure } from './corpus/measure.js';

const cases = [...development, ...heldOut];
const { values, misses, falseHits } = measure(cases);

test('the corpus has only the known misses and false hits', () => {
  expect(misses.map(({ value }) => value)).toEqual(['butterfly', 'Summer2026!', 'n1ghtly-Dump']);
  expect(falseHits.map(({ value }) => value)).toEqual([
    'password2',
    'Must be at least 8 characters',
    '10.2.0.4',
  ]);
});

test('the manual gives the measured figures', () => {
  const manual = readFileSync('docs/reference/masking.md', 'utf8').replace(/ +/g, ' ');
  expect(manual).toContain(`${cases.length} English and Korean cases`);
  for (const kind of new Set(values.map((value) => value.kind))) {
    const counts = [values, misses, falseHits].map(
      (found) => found.filter((span) => span.kind === kind).length,
    );
    expect(manual).toContain(`| \`${kind}\` | ${counts.join(' | ')} |`);
  }
});
