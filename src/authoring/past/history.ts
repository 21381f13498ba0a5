import { compilePinned } from '../../app/catalog.js';
import { storeOptions } from '../../app/store-options.js';
import {
  DiagnosticsError,
  type Catalog,
  type Config,
  type Skill,
  type SkillSource,
} from '../../catalog/index.js';
import { SkillrailError } from '../../core/errors.js';
import type { RunId } from '../../core/run.js';
import { systemClock } from '../../core/system.js';
import type { ToolSpec } from '../../core/tool.js';
import { readStore, type Store } from '../../store/index.js';
import { stateExists } from '../../store/inspect-state.js';
import { withoutCredentials } from '../../store/location.js';
import { Recording } from './recording.js';

/** Opens the project's real store, read-only, for the length of `work`. */
export async function withReadOnlyStore<T>(
  { state }: Config,
  work: (store: Store) => Promise<T>,
): Promise<T> {
  if (!(await stateExists(state))) {
    const name = withoutCredentials(state);
    throw new SkillrailError('not_found', `There are no past runs: ${name} holds no state.`, {
      fix: 'Run this where the bot keeps its state, or point "state" in the config at a backup.',
    });
  }
  const store = await readStore(state, storeOptions({ clock: systemClock, env: {} }));
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}

/** Loads a run, and throws unless it began, has ended and still has its content. */
export async function loadFinishedRun(store: Store, id: RunId): Promise<Recording> {
  const past = await Recording.load(store, id);
  const { ended, status, steps } = past.state;
  if (!ended) {
    throw new SkillrailError('invalid_input', `Run ${id} has not ended: it is ${status}.`, {
      fix: `Let it finish, or end it with "skillrail runs cancel ${id}".`,
    });
  }
  if (steps.size === 0) {
    throw new SkillrailError(
      'invalid_input',
      `Run ${id} ended before its first step, so there is nothing to replay or test.`,
      { fix: `"skillrail runs show ${id}" says why.` },
    );
  }
  await store.retention.assertKept(id, 'Its answers are gone, so use a later run or a backup.');
  return past;
}

export function currentSkill({ skills, withheld }: Catalog, { state }: Recording): Skill {
  const { name } = state.requested.skill;
  const skill = skills.find((candidate) => candidate.name === name);
  if (skill) return skill;
  const [problem, fix] = withheld.includes(name)
    ? ['has errors today', '"skillrail validate" lists them.']
    : ['is no longer among the skills', 'Put it back under that name.'];
  throw new SkillrailError('not_found', `Run ${state.id} was of /${name}, which ${problem}.`, {
    fix,
  });
}

/** The run's own version of its skill. Undefined if today's config and tools cannot compile it. */
export async function pinnedSkill(
  run: Recording,
  config: Config,
  tools: ToolSpec[],
): Promise<Skill | undefined> {
  const source = await run.read<SkillSource>(run.state.requested.skill.hash);
  try {
    return compilePinned(source, config, tools);
  } catch (error) {
    if (error instanceof DiagnosticsError) return undefined;
    throw error;
  }
}
