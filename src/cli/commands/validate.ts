import { isDeepStrictEqual } from 'node:util';
import type { Command } from 'commander';
import { loadCheckedCatalog } from '../../app/catalog.js';
import { loadToolSpecs } from '../../app/tools.js';
import { checkDocs, DiagnosticsError, type Diagnostic } from '../../catalog/index.js';
import { count } from '../../core/wording.js';
import { checkSyntax } from '../../sandbox/syntax.js';
import { exitCode } from '../../terminal/exit-codes.js';
import { displayPath, print, printDiagnostics, printJson } from '../../terminal/output.js';
import { loadProject, wantsJson } from '../../terminal/project.js';

export function addValidate(program: Command): void {
  program
    .command('validate')
    .description('check the config, skills and policies')
    .action(async (_options, command: Command) => {
      const { diagnostics, checked } = await check(command);
      const errors = diagnostics.filter(({ severity }) => severity === 'error').length;
      if (errors > 0) process.exitCode = exitCode.failed;
      if (wantsJson(command)) {
        return printJson({
          diagnostics: diagnostics.map((found) => ({ ...found, file: displayPath(found.file) })),
        });
      }
      printDiagnostics(diagnostics, print);
      print(
        `${checked}: ${count(errors, 'error')}, ${count(diagnostics.length - errors, 'warning')}.`,
      );
    });
}

async function check(command: Command): Promise<{ diagnostics: Diagnostic[]; checked: string }> {
  try {
    const project = loadProject(command);
    const { config } = project;
    const tools = await loadToolSpecs(config);
    const { skills, withheld, policies, diagnostics } = await loadCheckedCatalog(
      config,
      tools,
      checkSyntax,
    );
    // A contract or doc that a step names has been checked with its skill.
    const ofDocs = checkDocs(config, tools, Date.now()).filter(
      (found) => !diagnostics.some((known) => isDeepStrictEqual(known, found)),
    );
    return {
      diagnostics: [...project.warnings, ...diagnostics, ...ofDocs],
      checked: `Checked ${count(skills.length + withheld.length, 'skill')} and ${count(policies.length, 'policy', 'policies')}`,
    };
  } catch (error) {
    if (!(error instanceof DiagnosticsError)) throw error;
    return {
      diagnostics: error.diagnostics,
      checked: 'Checked the config, which must be right before skills can be',
    };
  }
}
