import { Vocabulary } from '../catalog/compile/vocabulary.js';
import { Findings } from '../catalog/diagnostic.js';
import type { Catalog, Config } from '../catalog/index.js';
import { SourceFile } from '../catalog/source-file.js';
import type { ToolSpec } from '../core/tool.js';
import type { Interceptor } from '../gateway/operation.js';
import { answerKey, type Answers } from './answers.js';
import { findTestFiles } from './discover.js';
import { readSkillCases } from './skill-case.js';

/** For the playground: a connector with no settings gives the answer of the first test case that has one. */
export function sampleAnswers(config: Config, catalog: Catalog, tools: ToolSpec[]): Interceptor {
  const vocabulary = new Vocabulary(config, tools);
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

  return async (call) => {
    const { skill, tool, arguments: args } = call;
    if (!vocabulary.tools.get(tool)?.needs) return undefined;
    const [canned] =
      casesBySkill.get(skill)?.flatMap((answers) => answers.get(answerKey(call)) ?? []) ?? [];
    return canned && { answer: canned(args), origin: 'sample' };
  };
}
