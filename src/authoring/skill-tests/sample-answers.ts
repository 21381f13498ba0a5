import { Vocabulary } from '../../catalog/compile/vocabulary.js';
import { Findings } from '../../catalog/diagnostic.js';
import type { Catalog, Config } from '../../catalog/index.js';
import { stepsOf } from '../../catalog/skill.js';
import { SourceFile } from '../../catalog/source-file.js';
import { SkillrailError } from '../../core/errors.js';
import type { RunId } from '../../core/run.js';
import type { ToolSpec } from '../../core/tool.js';
import type { InterceptedCall, Interceptor } from '../../gateway/operation.js';
import { answerKey, type Answers } from './answers.js';
import { differences } from './compare.js';
import { findTestFiles } from './discover.js';
import { readSkillCases } from './skill-case.js';

/**
 * For the playground: a connector with no settings gives a test case's answer. That is one whose
 * `only_for` fits the call, or else the first. The run's later writes get test answers too, since
 * they would put made-up data in a real system.
 */
export function sampleAnswers(
  config: Config,
  catalog: Catalog,
  tools: ToolSpec[],
  sampledRuns = new Set<RunId>(),
): Interceptor {
  const vocabulary = new Vocabulary(config, tools);
  const casesBySkill = readCases(config, catalog, vocabulary);

  const wouldSpreadSamples = ({ runId, skill, step, tool, effect }: InterceptedCall): boolean => {
    if (effect === 'read' || !sampledRuns.has(runId)) return false;
    // A post stays in the playground, and a cleanup may have a real write to undo.
    const cleanup = stepsOf(catalog.skills.find(({ name }) => name === skill)?.finally ?? []);
    return !vocabulary.tools.get(tool)?.destination && !cleanup.some(({ id }) => id === step);
  };

  return async (call) => {
    const isHeldBack = wouldSpreadSamples(call);
    if (!isHeldBack && !vocabulary.tools.get(call.tool)?.needs) return undefined;
    const all =
      casesBySkill.get(call.skill)?.flatMap((answers) => answers.get(answerKey(call)) ?? []) ?? [];
    const canned =
      all.find(({ onlyFor }) => onlyFor && differences('', onlyFor, call.arguments).length === 0) ??
      all[0];
    if (canned) {
      sampledRuns.add(call.runId);
      return { answer: canned(call.arguments), origin: 'sample' };
    }
    if (!isHeldBack) return undefined;
    throw new SkillrailError('denied', `${call.tool} was not sent: this run has sample data.`, {
      fix: `Set up the skill's other connectors, or answer "${call.step}" in its tests.yaml.`,
    });
  };
}

function readCases(
  config: Config,
  catalog: Catalog,
  vocabulary: Vocabulary,
): Map<string, Answers[]> {
  const casesBySkill = new Map<string, Answers[]>();
  for (const { kind, name, path } of findTestFiles(config, catalog)) {
    const skill = catalog.skills.find((candidate) => kind === 'skill' && candidate.name === name);
    const findings = new Findings();
    const file = skill && SourceFile.read(path, config.limits.skill_bytes, findings);
    const cases = file ? readSkillCases(file, skill, vocabulary) : [];
    if (cases.length > 0 && !findings.hasErrors)
      casesBySkill.set(
        name,
        cases.map(({ answers }) => answers),
      );
  }
  return casesBySkill;
}
