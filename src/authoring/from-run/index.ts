import { loadCatalog } from '../../app/catalog.js';
import { loadToolSpecs } from '../../app/tools.js';
import { Vocabulary } from '../../catalog/compile/vocabulary.js';
import { DiagnosticsError, type Config } from '../../catalog/index.js';
import { isDirect } from '../../core/conversations.js';
import { SkillrailError } from '../../core/errors.js';
import { isSamePerson } from '../../core/people.js';
import type { RunId } from '../../core/run.js';
import { clearsRead, type RunState } from '../../store/run-state/index.js';
import { privateSourcesOf } from '../../store/run-state/private-sources.js';
import { pinnedSkill, currentSkill, loadFinishedRun, withReadOnlyStore } from '../past/history.js';
import { Composer } from './compose.js';
import { TestsFile } from './tests-file.js';

export interface CaseFromRun {
  skill: string;
  name: string;
  file: string;
  /** False if the run already had a case. */
  added: boolean;
  notes: string[];
}

/** Adds a run to its skill's tests. A private run needs `as` to name its requester. */
export async function addCaseFromRun(config: Config, id: RunId, as?: string): Promise<CaseFromRun> {
  const tools = await loadToolSpecs(config);
  const catalog = loadCatalog(config, tools);
  if (catalog.policiesBroken) throw new DiagnosticsError(catalog.diagnostics);

  return withReadOnlyStore(config, async (store) => {
    const past = await loadFinishedRun(store, id);
    const skill = currentSkill(catalog, past);
    const file = new TestsFile(skill, catalog, new Vocabulary(config, tools));
    const place = { skill: skill.name, file: file.path };
    const earlier = file.caseFor(id);
    if (earlier) return { ...place, name: earlier.name, added: false, notes: [] };

    assertNotCancelled(past.state);
    assertMayPublish(past.state, as);
    const original = (await pinnedSkill(past, config, tools)) ?? skill;
    const policies = Object.values(catalog.policySources);
    const composed = await new Composer(past, original, config, tools, policies).compose();
    file.add(composed);
    return { ...place, name: composed.test.name, added: true, notes: composed.notes };
  });
}

function assertNotCancelled({ id, status }: RunState): void {
  if (status !== 'cancelled') return;
  throw new SkillrailError(
    'invalid_input',
    `Run ${id} was cancelled, so a test cannot tell how it should have ended.`,
    { fix: 'Use a run that ended by itself.' },
  );
}

/** Masking finds values by shape and would miss a salary, so a private run needs consent. */
function assertMayPublish(run: RunState, as: string | undefined): void {
  const { id, requested, requests } = run;
  const { requester, replyTo, conversation } = requested;
  const isPrivate =
    replyTo === 'dm' ||
    privateSourcesOf(run).length > 0 ||
    isDirect(conversation?.channel ?? '') ||
    [...requests.values()].some(clearsRead);
  if (!isPrivate || (as && isSamePerson({ id: as, email: as }, requester))) return;
  throw new SkillrailError(
    'denied',
    `The results of run ${id} are for ${requester.id} alone, and a test is for all who can read the project.`,
    { fix: 'They can release them, by running this with --as and their own id.' },
  );
}
