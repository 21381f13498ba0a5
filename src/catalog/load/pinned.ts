import type { ToolSpec } from '../../core/tool.js';
import { pinnedFiles } from '../files/skill-files.js';
import { compileSkill } from '../compile/skill.js';
import { Vocabulary } from '../compile/vocabulary.js';
import type { Watch } from '../compile/watch.js';
import type { Config } from '../config.js';
import { DiagnosticsError, Findings, isError, type Diagnostic } from '../diagnostic.js';
import { stepsOf, type Skill, type SkillSource } from '../skill.js';
import { SourceFile } from '../source-file.js';

/** Keeps every error in turn, since two steps that share a file meet the same one. */
class ErrorLog extends Findings {
  readonly errors: Diagnostic[] = [];

  override add(diagnostic: Diagnostic): void {
    if (isError(diagnostic)) this.errors.push(diagnostic);
  }
}

/**
 * The skill that a run pinned, under a config that may since have lost what some steps name. Those
 * steps get a `fault`, and the others can run. Throws `DiagnosticsError` if it cannot be read at all.
 */
export function compileForRun(
  source: SkillSource,
  config: Config,
  tools: readonly ToolSpec[],
): Skill {
  const log = new ErrorLog();
  const faults = new Map<string, string>();
  const watch: Watch = (work, stepOf) => {
    const before = log.errors.length;
    const made = work();
    const [error] = log.errors.splice(before);
    const step = stepOf?.(made);
    if (error && step && !faults.has(step)) faults.set(step, error.message);
    return made;
  };
  const file = new SourceFile(`${source.name}/skill.yaml`, source.yaml, log);
  const open = pinnedFiles(source.files, log);
  const skill = compileSkill(file, open, new Vocabulary(config, tools), watch)?.skill;
  if (!skill) throw new DiagnosticsError(log.errors);

  // An error outside the steps may be in a policy that guards them. None guards `finally`.
  const [general] = log.errors;
  for (const step of stepsOf(skill.steps)) step.fault = faults.get(step.id) ?? general?.message;
  for (const step of stepsOf(skill.finally)) step.fault = faults.get(step.id);
  return skill;
}
