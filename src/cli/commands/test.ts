import type { Command } from 'commander';
import { count, listOf } from '../../core/wording.js';
import type { TestResult } from '../../harness/index.js';
import { exitCode } from '../exit-codes.js';
import { nearHere, print, printDiagnostics, printJson, say } from '../output.js';
import { loadProject, wantsJson } from '../project.js';

export function addTest(program: Command): void {
  program
    .command('test')
    .description('run the tests of skills and policies, offline')
    .argument('[names...]', 'skills or policy files (default: all)')
    .action(async (names: string[], _options, command: Command) => {
      const { config } = loadProject(command);
      const json = wantsJson(command);
      const write = json ? say : print;
      const { runTests } = await import('../../harness/index.js');
      const { tests, diagnostics, untested } = await runTests(config, names, (result) =>
        write(describe(result)),
      );

      const failed = tests.filter(({ passed }) => !passed).length;
      const passed = tests.length - failed;
      const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
      // With nothing tested, a green build would mean nothing.
      if (failed > 0 || errors > 0 || passed === 0) process.exitCode = exitCode.failed;

      printDiagnostics(diagnostics, write);
      if (untested.length > 0) write(`No tests for ${listOf(untested)}.`);
      if (tests.length + errors === 0)
        write('No tests were found. Put a tests.yaml beside a skill.');
      else
        write(
          `\n${passed} passed, ${failed} failed${errors > 0 ? `, ${count(errors, 'error')}` : ''}.`,
        );
      if (json) {
        printJson({
          passed,
          failed,
          tests: tests.map(withNearFile),
          diagnostics: diagnostics.map(withNearFile),
          untested,
        });
      }
    });
}

function describe({ subject, name, file, line, passed, failures }: TestResult): string {
  if (passed) return `ok    ${subject}: ${name}`;
  const details = [`${nearHere(file)}:${line}`, ...failures].join('\n\n');
  return `FAIL  ${subject}: ${name}\n${details.replace(/^(?=.)/gm, '      ')}\n`;
}

function withNearFile<T extends { file: string }>(found: T): T {
  return { ...found, file: nearHere(found.file) };
}
