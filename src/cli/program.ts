import { Command, CommanderError } from 'commander';
import { DiagnosticsError } from '../catalog/index.js';
import { explain, toDisplayError, SkillrailError } from '../core/errors.js';
import { ownVersion } from '../core/version.js';
import { exitCode, exitCodeFor } from '../terminal/exit-codes.js';
import { printDiagnostics, printJson, say } from '../terminal/output.js';
import { addApprovals } from './commands/approvals.js';
import { addDoctor } from './commands/doctor.js';
import { addFeatureCommands } from './commands/features.js';
import { addInit } from './commands/init.js';
import { addList } from './commands/list.js';
import { addManifest } from './commands/manifest.js';
import { addMcp } from './commands/mcp.js';
import { addPlayground } from './commands/playground.js';
import { addPolicy } from './commands/policy.js';
import { addRun } from './commands/run.js';
import { addRuns } from './commands/runs.js';
import { addSampleData } from './commands/sample-data.js';
import { addStart } from './commands/start.js';
import { addTest } from './commands/test.js';
import { addTools } from './commands/tools.js';
import { addValidate } from './commands/validate.js';

const commands = [
  addInit,
  addStart,
  addPlayground,
  addSampleData,
  addList,
  addTools,
  addValidate,
  addTest,
  addPolicy,
  addManifest,
  addDoctor,
  addRun,
  addRuns,
  addApprovals,
  addFeatureCommands,
  addMcp,
];

export function createProgram(): Command {
  const program = new Command('skillrail')
    .description("Runs a team's recurring work from Slack, as skills with fixed steps.")
    .version(ownVersion())
    .option('--config <file>', 'the config file', './skillrail.yml')
    .option('--json', 'print the result as one JSON document')
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  for (const add of commands) add(program);
  return program;
}

/** Resolves to the exit code. A command that ends well sets `process.exitCode` to say more. */
export async function runCli(args: string[]): Promise<typeof process.exitCode> {
  const program = createProgram();
  try {
    await program.parseAsync(args, { from: 'user' });
    return process.exitCode;
  } catch (caught) {
    const error = toDisplayError(caught);
    if (error instanceof CommanderError)
      return error.exitCode === 0 ? exitCode.done : exitCode.badInput;
    if (!(error instanceof SkillrailError)) throw error;
    report(error, !!program.opts().json);
    return exitCodeFor(error.code);
  }
}

function report(error: SkillrailError, json: boolean): void {
  const diagnostics = error instanceof DiagnosticsError ? error.diagnostics : undefined;
  if (diagnostics) printDiagnostics(diagnostics, say);
  else say(explain(error));
  if (json) printJson({ error: explain(error), error_code: error.code, diagnostics });
}
