import type { RunView } from '../service/run-view.js';
import { allSources, describeSource, numberQueries } from '../service/sources.js';
import { print } from '../terminal/output.js';

/** Prints the source of each figure in the run's model answers, then the queries. */
export function printSources(run: RunView): void {
  const figures = allSources(run);
  if (figures.length === 0) return;
  const { queries, references } = numberQueries(figures);
  print('\nSources');
  for (const [index, figure] of figures.entries())
    print(`  ${figure.figure} (${figure.step}): ${describeSource(figure)}${references[index]}`);
  for (const [index, { step, tool, text, written }] of queries.entries()) {
    const lines = (text ?? written ?? '').replaceAll('\n', '\n    ');
    print(`\n  Query ${index + 1} · step ${step} · ${tool}\n    ${lines}`);
  }
}
