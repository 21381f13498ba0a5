import { Type, type Static } from 'typebox';
import { ok } from '../../core/probe.js';
import { defineConnector, file } from '../http/index.js';
import { NullableString } from '../shared/schemas.js';
import { Finding } from './finding.js';
import { runScanner, type Program } from './program.js';
import {
  describeScan,
  hasSuffix,
  coverageFields,
  scan,
  Sources,
  type Report,
  type Scanner,
} from './scan.js';
import { Workspace } from './workspace.js';

const EXTENSIONS = ['.js', '.jsx', '.mjs', '.cjs', '.ts', '.tsx', '.mts', '.cts'];

const SCANNER: Scanner = {
  category: 'readability',
  // Broad, because plugins load Prettier, Babel and other configs, which may be code.
  configFiles: /^\.|\.config\.|^(node_modules|package\.(json5?|yaml)|eslint-suppressions\.json)$/i,
};

const Results = Type.Array(
  Type.Object({
    filePath: Type.String(),
    messages: Type.Array(
      Type.Object({
        ruleId: Type.Optional(NullableString),
        severity: Type.Integer(),
        message: Type.String(),
        line: Type.Optional(Type.Integer()),
      }),
    ),
  }),
);

const PROGRAM: Program<typeof Results> = {
  name: 'ESLint',
  report: Results,
  // ESLint's error output starts with an apology and a version, and ends with a stack or a link.
  causeIn: (lines) => lines.find((line) => line && !/^(Oops|ESLint: )/.test(line)),
  startFix: 'Install ESLint 9, and give its path as connectors.eslint.command.',
};

const connector = defineConnector({
  name: 'eslint',
  title: 'ESLint',
  settings: Type.Object({
    config: file("Your own flat config. A pull request's is never read."),
    command: Type.Optional(file('The program. By default eslint on the PATH.')),
    extensions: Type.Optional(
      Type.Array(Type.String(), { minItems: 1, description: 'The endings of the files to lint.' }),
    ),
  }),
  async probe(session) {
    const { command = 'eslint', config, extensions = EXTENSIONS } = session.settings;
    await Workspace.temporary(SCANNER.configFiles, async (workspace) => {
      await workspace.add(`empty${extensions[0]}`, '');
      await runScanner(PROGRAM, command, argumentsFor(config, workspace), workspace, session);
    });
    return ok('ESLint runs with its config.');
  },
});

const check = connector.tool({
  name: 'eslint_check',
  description: "Lints changed files with ESLint, under the operator's config.",
  effect: 'read',
  input: Type.Object({ files: Sources }),
  output: Type.Object({
    quality_issues: Type.Array(Finding, { description: 'An error is Major, a warning Minor.' }),
    ...coverageFields,
  }),
  main: 'quality_issues',
  examples: [
    {
      input: { files: [{ path: 'src/cart.js', content: 'const total = 0;\n' }] },
      output: {
        quality_issues: [
          {
            severity: 'Major',
            category: 'readability',
            path: 'src/cart.js',
            line: 1,
            rule: 'no-unused-vars',
            message: "'total' is assigned a value but never used.",
          },
        ],
        scanned: 1,
        skipped: [],
      },
    },
  ],
  async run({ files }, call) {
    const { command = 'eslint', config, extensions = EXTENSIONS } = call.settings;
    const lintable = files.filter(({ path }) => hasSuffix(path, extensions));
    const { issues, ...rest } = await scan(lintable, SCANNER, async (workspace) => {
      const args = argumentsFor(config, workspace);
      return toReport(await runScanner(PROGRAM, command, args, workspace, call), workspace);
    });
    return { quality_issues: issues, ...rest };
  },
  fact: (output) => describeScan(output.quality_issues, output),
});

export const eslint = connector.with([check]);

function argumentsFor(config: string, { absolutePaths }: Workspace): string[] {
  return ['--config', config, '--no-inline-config', '--format', 'json', ...absolutePaths];
}

function toReport(results: Static<typeof Results>, workspace: Workspace): Report {
  const report: Report = { findings: [], read: [], skipped: [] };
  for (const { filePath, messages } of results) {
    const path = workspace.pathOf(filePath);
    report.read.push(path);
    for (const { ruleId: rule, severity, message, line } of messages) {
      // A message with no rule reports a file that was ignored or could not be parsed.
      if (!rule) report.skipped.push({ path, reason: message });
      else
        report.findings.push({
          severity: severity === 2 ? 'Major' : 'Minor',
          path,
          line,
          rule,
          message,
        });
    }
  }
  return report;
}
