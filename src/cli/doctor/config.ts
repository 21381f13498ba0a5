import {
  allSteps,
  describeNeeds,
  DiagnosticsError,
  type Config,
  type Diagnostic,
  type Skill,
} from '../../catalog/index.js';
import {
  failed,
  known,
  ok,
  skipped,
  warning,
  type Diagnosis,
  type Probe,
} from '../../core/probe.js';
import { count, listOf } from '../../core/wording.js';
import { CURRENT_FORMAT } from '../../store/formats/migrations.js';
import { inspectState } from '../../store/inspect-state.js';
import { displayPath, stateName } from '../../terminal/output.js';
import { diagnosisOf } from './probe-runner.js';
import type { Contents, LoadedProject } from './read-project.js';

export const NO_CONFIG = skipped('The config must be right first.');

/** Checks the files as `validate` does, then each skill's missing settings, then the state. */
export function configProbes(
  file: string,
  { config, contents, error, diagnostics }: LoadedProject,
): Probe[] {
  const thrown = error instanceof DiagnosticsError ? error.diagnostics : [];
  const distinct = new Map([...diagnostics, ...thrown].map((one) => [JSON.stringify(one), one]));
  const whole = contents ? ok('It is valid.') : thrown.length === 0 && diagnosisOf(error);
  return [
    ...(whole ? [known(displayPath(file), whole)] : []),
    ...[...distinct.values()].map(probeOf),
    ...(contents ? catalogProbes(contents) : [known('skills and policies', NO_CONFIG)]),
    { subject: 'state', run: async () => (config ? checkState(config.state) : NO_CONFIG) },
  ];
}

/** A diagnostic's message already includes its fix. */
function probeOf({ file, line, column, severity, message }: Diagnostic): Probe {
  const place = `${displayPath(file)}:${line}:${column}`;
  const fix = 'Correct the file there. "skillrail validate" shows the line.';
  return known(place, severity === 'error' ? failed(message, fix) : warning(message));
}

function catalogProbes({ config, catalog }: Contents): Probe[] {
  const { skills, withheld, policies, policiesBroken } = catalog;
  const fix = 'Correct the errors above.';
  const ofSkills =
    withheld.length > 0
      ? failed(`Withheld, and left out of the checks below: ${listOf(withheld)}.`, fix)
      : skills.length > 0
        ? ok(`${count(skills.length, 'skill')} loaded.`)
        : warning('There is no skill.', 'Make one with "skillrail new NAME".');
  const ofPolicies = policiesBroken
    ? failed('The bot will not start, and no policy is in the checks below.', fix)
    : ok(`${count(policies.length, 'policy', 'policies')} loaded.`);
  return [
    known('skills', ofSkills),
    ...skills.flatMap((skill) =>
      missingSettings(skill, config).map((lack) => known(skill.name, lack)),
    ),
    known('policies', ofPolicies),
  ];
}

function missingSettings(skill: Skill, { models }: Config): Diagnosis[] {
  const needs = describeNeeds(skill);
  const withoutModel = allSteps(skill).filter(
    (step) => step.kind === 'model' && !step.fallback && models[step.model]?.missing.length !== 0,
  );
  const warnings: Diagnosis[] = [];
  if (needs) warnings.push(warning(needs, 'Add that to the config, if the skill is to use it.'));
  if (withoutModel.length > 0) {
    const steps = listOf(withoutModel.map(({ id }) => id));
    warnings.push(
      warning(
        `No model is configured for ${steps}.`,
        'Configure one, or give the step a "fallback".',
      ),
    );
  }
  return warnings;
}

async function checkState(state: string): Promise<Diagnosis> {
  const format = await inspectState(state);
  const name = stateName(state);
  if (format === undefined) return ok(`${name} has yet to be made, and this user may make it.`);
  if (format === CURRENT_FORMAT) return ok(`${name} is writable, and in format ${format}.`);
  if (format < CURRENT_FORMAT) {
    return warning(
      `${name} is in format ${format}. Its next use upgrades it to ${CURRENT_FORMAT}, which earlier releases cannot open.`,
      'To be able to go back, run "skillrail backup" first.',
    );
  }
  return failed(
    `${name} is in format ${format}, and this Skillrail reads up to format ${CURRENT_FORMAT}.`,
    'Upgrade Skillrail.',
  );
}
