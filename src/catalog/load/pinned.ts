import type { TrackErrors } from '../compile/plan.js';
import { compileSkill } from '../compile/skill.js';
import type { Vocabulary } from '../compile/vocabulary.js';
import { DiagnosticsError, Findings, isError, type Diagnostic } from '../diagnostic.js';
import { pinnedFiles } from '../files/skill-files.js';
import { stepsOf, type Skill, type SkillSource } from '../skill.js';
import { SourceFile } from '../source-file.js';

/** Also lists errors in order and with repeats, since two steps may share a faulty file. */
class ErrorLog extends Findings {
  readonly errors: Diagnostic[] = [];

  override add(diagnostic: Diagnostic): void {
    super.add(diagnostic);
    if (isError(diagnostic)) this.errors.push(diagnostic);
  }
}

/**
 * Compiles a stored source, with no disk access. The config may since have lost what a step names:
 * with `mark_steps` such a step gets a `fault`, and the others can run. Throws `DiagnosticsError`.
 */
export function compilePinned(
  source: SkillSource,
  vocabulary: Vocabulary,
  onError: 'throw' | 'mark_steps',
): Skill {
  const log = new ErrorLog();
  const faults = new Map<string, string>();
  const track: TrackErrors = (work) => {
    const before = log.errors.length;
    const made = work();
    const [error] = log.errors.splice(before);
    const step = 'id' in made && String(made.id);
    if (error && step && !faults.has(step)) faults.set(step, error.message);
    return made;
  };
  const file = new SourceFile(`${source.name}/skill.yaml`, source.yaml, log);
  const open = pinnedFiles(source.files, log);
  const skill = compileSkill(file, open, vocabulary, track)?.skill;
  if (!skill || (onError === 'throw' && log.hasErrors)) throw new DiagnosticsError(log.list());

  // An error outside the steps may be in a policy, so it blocks them all. Policies skip `finally`.
  const [general] = log.errors;
  for (const step of stepsOf(skill.steps)) step.fault = faults.get(step.id) ?? general?.message;
  for (const step of stepsOf(skill.finally)) step.fault = faults.get(step.id);
  return skill;
}
