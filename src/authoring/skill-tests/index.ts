import { loadCheckedCatalog } from '../../app/catalog.js';
import { loadToolSpecs } from '../../app/tools.js';
import { Vocabulary } from '../../catalog/compile/vocabulary.js';
import { Findings } from '../../catalog/diagnostic.js';
import type { Catalog, Config, Diagnostic } from '../../catalog/index.js';
import { SourceFile } from '../../catalog/source-file.js';
import { suggest } from '../../catalog/suggest.js';
import { SkillrailError } from '../../core/errors.js';
import { checkSyntax } from '../../sandbox/syntax.js';
import { findTestFiles, type TestFile } from './discover.js';
import { readPolicyCases } from './policy-case.js';
import { withPolicyChecker } from './run-policy-case.js';
import { runSkillCase, type SharedCatalog } from './run-skill-case.js';
import { readSkillCases } from './skill-case.js';
import type { Case } from './test-file.js';

export interface TestResult {
  kind: TestFile['kind'];
  /** The skill's name, or the policy file's. */
  subject: string;
  name: string;
  file: string;
  line: number;
  passed: boolean;
  /** A failure may take several lines. */
  failures: string[];
}

export interface TestReport {
  tests: TestResult[];
  /** A file with an error has none of its cases run. */
  diagnostics: Diagnostic[];
  /** The skills that have no test file. */
  untested: string[];
}

interface Session {
  catalog: Catalog;
  vocabulary: Vocabulary;
  offline: SharedCatalog;
  isWanted: (test: Case) => boolean;
  record(result: TestResult): void;
}

/** Tests the named skills and policy files, or with no names all of them. */
export async function runTests(
  config: Config,
  names: string[],
  onResult: (result: TestResult) => void = () => {},
  onlyCase?: string,
): Promise<TestReport> {
  const tools = await loadToolSpecs(config);
  const catalog = await loadCheckedCatalog(config, tools, checkSyntax);
  const report: TestReport = { tests: [], diagnostics: [], untested: [] };
  const errors = catalog.diagnostics.filter(({ severity }) => severity === 'error');
  if (catalog.policiesBroken) return { ...report, diagnostics: errors };

  const all = findTestFiles(config, catalog);
  const files = select(all, names);
  if (names.length === 0) {
    report.untested = [...catalog.skillNames.values()].filter(
      (name) => !all.some((file) => file.kind === 'skill' && file.name === name),
    );
  }
  if (files.some(({ name }) => catalog.withheld.includes(name))) report.diagnostics.push(...errors);

  const record = (result: TestResult): void => {
    report.tests.push(result);
    onResult(result);
  };
  const isWanted = ({ name }: Case): boolean => onlyCase === undefined || name === onlyCase;
  const vocabulary = new Vocabulary(config, tools);
  const session: Session = { catalog, vocabulary, offline: {}, isWanted, record };
  for (const file of files) report.diagnostics.push(...(await runFile(session, file)));
  return report;
}

function select(files: TestFile[], names: string[]): TestFile[] {
  const known = files.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new SkillrailError('not_found', `There are no tests for "${unknown}".`, {
      fix: suggest(unknown, known) || 'Name a skill or a policy file that has tests beside it.',
    });
  }
  return files.filter(({ name, ofPack }) => (names.length === 0 ? !ofPack : names.includes(name)));
}

async function runFile(session: Session, { kind, name, path }: TestFile): Promise<Diagnostic[]> {
  const { catalog, vocabulary, offline } = session;
  const { config } = vocabulary;
  const findings = new Findings();
  const source = SourceFile.read(path, config.limits.skill_bytes, findings);
  if (!source) return findings.list();

  const runAll = async <C extends Case>(
    cases: C[],
    run: (test: C) => Promise<string[]>,
  ): Promise<void> => {
    for (const test of findings.hasErrors ? [] : cases.filter(session.isWanted)) {
      const failures = await run(test);
      const place = { kind, subject: name, name: test.name, file: path, line: test.line };
      session.record({ ...place, passed: failures.length === 0, failures });
    }
  };

  const skill = catalog.skills.find((candidate) => candidate.name === name);
  if (kind === 'policy') {
    const cases = readPolicyCases(source, catalog.policies, vocabulary);
    await withPolicyChecker(config, catalog.policies, cases, (check) => runAll(cases, check));
  } else if (skill) {
    const cases = readSkillCases(source, skill, vocabulary);
    await runAll(
      cases,
      async (test) => (await runSkillCase(vocabulary, skill, test, offline)).failures,
    );
  } else if (catalog.withheld.includes(name)) {
    source.error(`These tests cannot run until the errors in the skill "${name}" are fixed.`);
  } else {
    source.error(`There is no skill "${name}" beside these tests. Move them, or delete them.`);
  }
  return findings.list();
}
