import { loadCatalog } from '../../app/catalog.js';
import { loadToolSpecs } from '../../app/tools.js';
import { DiagnosticsError, type Config, type Policy } from '../../catalog/index.js';
import { groupBy } from '../../core/collections.js';
import type { RunId } from '../../core/run.js';
import { systemClock } from '../../core/system.js';
import type { ToolSpec } from '../../core/tool.js';
import { systemSeq } from '../../features/audit/facets.js';
import { periodOf } from '../../features/audit/period.js';
import type { AuditQuery } from '../../features/audit/query.js';
import { AuditStore, type EntryFilter, type FoundEntry } from '../../features/audit/store.js';
import { decide } from '../../gateway/policies.js';
import { rendererOutsideRuns } from '../../gateway/renderer.js';
import type { Renderer } from '../../sandbox/render/renderer.js';
import type { Store } from '../../store/index.js';
import { withReadOnlyStore } from '../past/history.js';
import { Recording, type CallEvent } from '../past/recording.js';
import { obstacles, PastFacts, type SkipReason } from './past-facts.js';
import { isSameRuling, rulingOf, pastRuling, type PolicyOutcome } from './ruling.js';

export { obstacles, type PolicyOutcome };

const PAGE_RUNS = 100;

type SimulationQuery = Pick<AuditQuery, 'skill' | 'user' | 'tool' | 'since' | 'until'>;

/** A public contract, as the JSON of `policy simulate`. */
export interface Simulation {
  runs: number;
  /** How many calls were re-evaluated. */
  calls: number;
  changes: Change[];
  not_judged: Partial<Record<SkipReason, number>>;
}

export interface Change {
  run_id: RunId;
  timestamp: string;
  skill: string;
  user_id: string;
  step: string;
  call: string;
  tool: string;
  before: PolicyOutcome;
  after: PolicyOutcome;
}

/** Evaluates past calls against today's policies, newest run first. Changes nothing. */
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

  return withReadOnlyStore(config, async (store) => {
    const result: Simulation = { runs: 0, calls: 0, changes: [], not_judged: {} };
    for await (const run of matchingRuns(store, filter)) {
      const isDropped = (await store.retention.droppedAt(run.state.id)) !== undefined;
      result.runs++;
      for (const callEvents of callsOf(run, query.tool)) {
        const found = isDropped
          ? 'dropped'
          : await reevaluate(run, callEvents, facts, policies, render);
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

/** Groups events by call: an approval and each retry add one. A revised draft is a new call. */
function callsOf({ callEvents }: Recording, tool: string | undefined): Iterable<CallEvent[]> {
  const wanted = callEvents.filter(
    (one) => tool === undefined || one.tool.toLowerCase() === tool.toLowerCase(),
  );
  return groupBy(wanted, (one) => `${one.key} ${one.arguments}`).values();
}

/** The call's first changed decision, or else why it could not be evaluated, if it could not. */
async function reevaluate(
  run: Recording,
  callEvents: CallEvent[],
  pastFacts: PastFacts,
  policies: Policy[],
  render: Renderer,
): Promise<Change | SkipReason | undefined> {
  let obstacle: SkipReason | undefined;
  for (const callEvent of callEvents) {
    const facts = await pastFacts.of(run, callEvent);
    if (typeof facts === 'string') {
      // No policy saw this event, so the call's other events decide.
      if (facts !== 'not_heard' || callEvent === callEvents[0]) obstacle = facts;
      continue;
    }
    if (obstacle === 'not_heard') obstacle = undefined;
    const before = pastRuling(run.state, callEvent, policies);
    const after = rulingOf(await decide(render, policies, facts), callEvent.effect);
    if (isSameRuling(before, after)) continue;
    const { at, step, key: call, tool } = callEvent;
    const whose = { run_id: run.state.id, skill: facts.skill, user_id: facts.user.id };
    return { ...whose, timestamp: new Date(at).toISOString(), step, call, tool, before, after };
  }
  return obstacle;
}
