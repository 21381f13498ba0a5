import { loadCatalog } from '../../app/catalog.js';
import { loadToolSpecs } from '../../app/tools.js';
import { DiagnosticsError, type Config, type Policy } from '../../catalog/index.js';
import { groupBy } from '../../core/collections.js';
import type { RunId } from '../../core/run.js';
import { systemClock } from '../../core/system.js';
import type { ToolSpec } from '../../core/tool.js';
import type { AuditQuery } from '../../features/audit/query.js';
import { decide } from '../../gateway/policies.js';
import { rendererOutsideRuns } from '../../gateway/renderer.js';
import { periodOf } from '../../features/audit/period.js';
import type { Renderer } from '../../sandbox/render/renderer.js';
import { AuditStore, type EntryFilter, type FoundEntry } from '../../features/audit/store.js';
import { systemSeq } from '../../features/audit/facets.js';
import type { Store } from '../../store/index.js';
import { withHistory } from '../past/history.js';
import { Recording, type Hearing } from '../past/recording.js';
import { obstacles, PastFacts, type Obstacle } from './past-facts.js';
import { isSameRuling, rulingOf, rulingThen, type Ruling } from './ruling.js';

export { obstacles, type Ruling };

const PAGE_RUNS = 100;

export type SimulationQuery = Pick<AuditQuery, 'skill' | 'user' | 'tool' | 'since' | 'until'>;

/** A public contract, as the JSON of `policy simulate`. */
export interface Simulation {
  runs: number;
  /** The calls that were judged again. */
  calls: number;
  changes: Change[];
  not_judged: Partial<Record<Obstacle, number>>;
}

export interface Change {
  run_id: RunId;
  timestamp: string;
  skill: string;
  user_id: string;
  step: string;
  call: string;
  tool: string;
  before: Ruling;
  after: Ruling;
}

/** Puts past calls to the config's policies, newest run first, and changes nothing. */
export async function simulatePolicies(
  config: Config,
  query: SimulationQuery,
  extraTools: ToolSpec[] = [],
): Promise<Simulation> {
  const filter = { ...query, ...periodOf(query, Date.now(), config.timezone) };
  const tools = [...(await loadToolSpecs(config)), ...extraTools];
  const { policies, policiesBroken, diagnostics } = loadCatalog(
    { ...config, skills: [], packs: [] },
    tools,
  );
  if (policiesBroken) throw new DiagnosticsError(diagnostics);
  const facts = new PastFacts(config, tools, policies);
  const render = rendererOutsideRuns(systemClock, config.limits);

  return withHistory(config, async (store) => {
    const result: Simulation = { runs: 0, calls: 0, changes: [], not_judged: {} };
    for await (const run of matchingRuns(store, filter)) {
      const isDropped = (await store.retention.droppedAt(run.state.id)) !== undefined;
      result.runs++;
      for (const hearings of callsOf(run, query.tool)) {
        const found = isDropped
          ? 'dropped'
          : await judgeAgain(run, hearings, facts, policies, render);
        if (typeof found === 'string')
          result.not_judged[found] = (result.not_judged[found] ?? 0) + 1;
        else result.calls++;
        if (typeof found === 'object') result.changes.push(found);
      }
    }
    return result;
  });
}

async function* matchingRuns(store: Store, filter: EntryFilter): AsyncGenerator<Recording> {
  let page: FoundEntry[] = [];
  do {
    page = await new AuditStore(store.context).find(filter, PAGE_RUNS, page.at(-1));
    for (const { entry } of page)
      if (systemSeq(entry) === undefined) yield Recording.load(store, entry);
  } while (page.length === PAGE_RUNS);
}

/** A call is heard again after its approval, and at each retry. A revised draft is a new call. */
function callsOf({ hearings }: Recording, tool: string | undefined): Iterable<Hearing[]> {
  const wanted = hearings.filter(
    (one) => tool === undefined || one.tool.toLowerCase() === tool.toLowerCase(),
  );
  return groupBy(wanted, (one) => `${one.key} ${one.arguments}`).values();
}

/** The first hearing that would go otherwise. With none, what kept one from being judged, if anything. */
async function judgeAgain(
  run: Recording,
  hearings: Hearing[],
  pastFacts: PastFacts,
  policies: Policy[],
  render: Renderer,
): Promise<Change | Obstacle | undefined> {
  let obstacle: Obstacle | undefined;
  for (const hearing of hearings) {
    const facts = await pastFacts.of(run, hearing);
    if (typeof facts === 'string') {
      // No policy has a say in such a hearing, so the call's other hearings speak for it.
      if (facts !== 'not_heard' || hearing === hearings[0]) obstacle = facts;
      continue;
    }
    if (obstacle === 'not_heard') obstacle = undefined;
    const before = rulingThen(run.state, hearing, policies);
    const after = rulingOf(await decide(render, policies, facts), hearing.effect);
    if (isSameRuling(before, after)) continue;
    const { at, step, key: call, tool } = hearing;
    const whose = { run_id: run.state.id, skill: facts.skill, user_id: facts.user.id };
    return { ...whose, timestamp: new Date(at).toISOString(), step, call, tool, before, after };
  }
  return obstacle;
}
