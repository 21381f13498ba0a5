import type { Command } from 'commander';
import type { CaseFromRun } from '../../authoring/from-run/index.js';
import type { TestResult } from '../../authoring/skill-tests/index.js';
import type { Config } from '../../catalog/index.js';
import { SkillrailError } from '../../core/errors.js';
import { count, listOf } from '../../core/wording.js';
import { exitCode } from '../../terminal/exit-codes.js';
import { displayPath, print, printDiagnostics, printJson, say } from '../../terminal/output.js';
import { loadProject, wantsJson } from '../../terminal/project.js';

interface TestOptions {
  fromRun?: string;
  as?: string;
}

export function addTest(program: Command): void {
  program
    .command('test')
    .description('run the tests of skills and policies, offline')
    .argument('[names...]', 'skills or policy files (default: all)')
    .option('--from-run <run>', "add a past run to its skill's tests, masked, and run that case")
    .option('--as <user>', 'with --from-run: its requester, who alone may release a private run')
    .action(async (names: string[], options: TestOptions, command: Command) => {
      const { config } = loadProject(command);
      const json = wantsJson(command);
      const write = json ? say : print;
      const { runTests } = await import('../../authoring/skill-tests/index.js');
      const made = await caseFromRun(config, names, options);
      if (made) write(describeMade(made));
      const { tests, diagnostics, untested } = await runTests(
        config,
        made ? [made.skill] : names,
        (result) => write(describe(result)),
        made?.name,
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
          from_run: made && withNearFile(made),
        });
      }
    });
}

async function caseFromRun(
  config: Config,
  names: string[],
  { fromRun, as }: TestOptions,
): Promise<CaseFromRun | undefined> {
  if (fromRun === undefined ? as !== undefined : names.length > 0) {
    throw new SkillrailError('invalid_input', 'Those options do not go together.', {
      fix: 'Give names, or --from-run and perhaps --as.',
    });
  }
  if (fromRun === undefined) return undefined;
  const { addCaseFromRun } = await import('../../authoring/from-run/index.js');
  return addCaseFromRun(config, fromRun, as);
}

function describeMade({ added, file, notes }: CaseFromRun): string {
  if (!added) return `${displayPath(file)} has that run's case already.\n`;
  const caution = 'Masking does not know names or amounts: read the case before you commit it.';
  return [`Added a case to ${displayPath(file)}.`, ...notes, caution, ''].join('\n');
}

function describe({ subject, name, file, line, passed, failures }: TestResult): string {
  if (passed) return `ok    ${subject}: ${name}`;
  const details = [`${displayPath(file)}:${line}`, ...failures].join('\n\n');
  return `FAIL  ${subject}: ${name}\n${details.replace(/^(?=.)/gm, '      ')}\n`;
}

function withNearFile<T extends { file: string }>(found: T): T {
  return { ...found, file: displayPath(found.file) };
}
