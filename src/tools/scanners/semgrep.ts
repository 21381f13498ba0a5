import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Type, type Static } from 'typebox';
import { messageOf, SkillrailError } from '../../core/errors.js';
import { ok } from '../../core/probe.js';
import { startOf } from '../../core/text.js';
import { didYouMean } from '../../core/wording.js';
import { defineConnector, file } from '../http/index.js';
import { sourcesIn } from './diff.js';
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

const NOT_CODE = [
  '.md',
  '.txt',
  '.png',
  '.jpg',
  '.jpeg',
  '.gif',
  '.ico',
  '.woff2',
  '.lock',
  'package-lock.json',
];
const OPTIONS = [
  'scan',
  '--json',
  '--metrics=off',
  '--disable-version-check',
  '--disable-nosem',
  '--no-git-ignore',
];

const SCANNER: Scanner = {
  category: 'security',
  // The pattern is narrow, because a rule may select files by name, such as .env.
  configFiles: /^\.(git(ignore)?$|semgrep)/i,
};

const Output = Type.Object({
  results: Type.Array(
    Type.Object({
      check_id: Type.String(),
      path: Type.String(),
      start: Type.Object({ line: Type.Integer() }),
      end: Type.Optional(Type.Object({ line: Type.Integer() })),
      extra: Type.Object({ message: Type.String(), severity: Type.String() }),
    }),
  ),
  errors: Type.Array(
    Type.Object({ message: Type.Optional(Type.String()), path: Type.Optional(Type.String()) }),
  ),
  paths: Type.Object({ scanned: Type.Array(Type.String()) }),
});

const PROGRAM: Program<typeof Output> = {
  name: 'Semgrep',
  report: Output,
  startFix: 'Install Semgrep, and give its path as connectors.semgrep.command.',
};

const connector = defineConnector({
  name: 'semgrep',
  title: 'Semgrep',
  settings: Type.Object({
    rules: file('A folder of your rule sets, each a YAML file or a folder.'),
    command: Type.Optional(file('The program. By default semgrep on the PATH.')),
    not_code: Type.Optional(
      Type.Array(Type.String({ minLength: 1 }), {
        description: 'The endings of files that need no scan.',
      }),
    ),
  }),
  async probe(session) {
    const { command = 'semgrep', rules } = session.settings;
    const args = [...OPTIONS, '--config', ...(await ruleSets(rules, [])), '.'];
    await Workspace.temporary(SCANNER.configFiles, async (empty) =>
      toReport(await runScanner(PROGRAM, command, args, empty, session), empty),
    );
    return ok('Semgrep runs with its rules.');
  },
});

const scanChanges = connector.tool({
  name: 'semgrep_scan',
  description:
    "Looks for security faults in changed code with Semgrep, under the operator's rules.",
  effect: 'read',
  input: Type.Object({
    files: Type.Optional(Sources),
    diff: Type.Optional(
      Type.String({
        description: 'A git diff, instead of files. Only the lines that it shows are scanned.',
      }),
    ),
    rules: Type.Array(Type.String(), {
      default: [],
      description: "Names of rule sets in the connector's folder. By default all of them.",
    }),
  }),
  combinationProblem: (given) =>
    given.includes('files') === given.includes('diff')
      ? 'takes either "files" or "diff".'
      : undefined,
  output: Type.Object({ security_issues: Type.Array(Finding), ...coverageFields }),
  main: 'security_issues',
  examples: [
    {
      input: { files: [{ path: 'src/cart.js', content: 'eval(coupon);\n' }], rules: ['security'] },
      output: {
        security_issues: [
          {
            severity: 'Critical',
            category: 'security',
            path: 'src/cart.js',
            line: 1,
            rule: 'no-eval',
            message: 'Text is run as code.',
          },
        ],
        scanned: 1,
        skipped: [],
      },
    },
  ],
  async run({ files, diff = '', rules }, call) {
    const { command = 'semgrep', not_code = NOT_CODE } = call.settings;
    const sets = await ruleSets(call.settings.rules, rules);
    const configs = sets.flatMap((set) => ['--config', set]);
    const code = (files ?? sourcesIn(diff)).filter(({ path }) => !hasSuffix(path, not_code));
    const { issues, ...rest } = await scan(code, SCANNER, async (workspace) => {
      // Without an empty .semgrepignore, Semgrep skips tests, vendored code and more.
      await writeFile(join(workspace.folder, '.semgrepignore'), '');
      const args = [...OPTIONS, ...configs, '.'];
      return toReport(await runScanner(PROGRAM, command, args, workspace, call), workspace);
    });
    return { security_issues: issues, ...rest };
  },
  fact: (output) => describeScan(output.security_issues, output),
});

export const semgrep = connector.with([scanChanges]);

/** Looks names up in the folder, so that none can be another path, a URL or a registry rule set. */
async function ruleSets(folder: string, names: string[]): Promise<string[]> {
  const entries = await readdir(folder).catch((cause: unknown) => {
    throw new SkillrailError(
      'not_configured',
      `Semgrep's rules cannot be listed: ${messageOf(cause)}.`,
      {
        fix: 'Give a folder as connectors.semgrep.rules.',
      },
    );
  });
  if (names.length === 0) return [folder];
  const sets = new Map(entries.map((entry) => [entry.replace(/\.ya?ml$/, ''), entry]));
  return names.map((name) => {
    const entry = sets.get(name);
    if (entry) return join(folder, entry);
    throw new SkillrailError('not_configured', `Semgrep has no rule set "${name}".`, {
      fix: didYouMean(name, sets.keys()) ?? 'Add it to the folder in connectors.semgrep.rules.',
    });
  });
}

function toReport({ results, errors, paths }: Static<typeof Output>, workspace: Workspace): Report {
  const skipped = errors.map(({ path, message = 'it gave no cause' }) => {
    if (path) return { path: workspace.pathOf(path), reason: startOf(message, 200) };
    throw new SkillrailError('failed', `Semgrep failed: ${startOf(message, 400)}`, {
      fix: 'Check the rules in connectors.semgrep.rules.',
    });
  });
  return {
    findings: results.map(({ check_id, path, start, end = start, extra }) => ({
      severity: severityOf(extra.severity),
      path: workspace.pathOf(path),
      line: start.line,
      ...(end.line > start.line && { end_line: end.line }),
      // Semgrep puts the rule file's own path before the id.
      rule: check_id.slice(check_id.lastIndexOf('.') + 1),
      message: extra.message,
    })),
    read: paths.scanned.map((path) => workspace.pathOf(path)),
    skipped,
  };
}

function severityOf(level: string): Finding['severity'] {
  if (['CRITICAL', 'HIGH', 'ERROR'].includes(level)) return 'Critical';
  return ['LOW', 'INFO', 'EXPERIMENT', 'INVENTORY'].includes(level) ? 'Minor' : 'Major';
}
