import type { Skill } from '../../catalog/index.js';
import { RESOLVING_SKILL } from '../../core/built-in-skills.js';
import { explain } from '../../core/errors.js';
import { sha256 } from '../../core/hash.js';
import { isObject, type JsonObject } from '../../core/json.js';
import { triggerOf } from '../../service/follow-ups.js';
import { newRun } from '../../service/new-run.js';
import { mayHaveHappened, type CallState, type RunState } from '../../store/run-state/index.js';
import type { AlertParts } from './parts.js';
import type { DuePage } from './store/pages.js';

const TRY_SECONDS = 15;
const NOTICES_AN_HOUR = 10;

/** Starts a run for each page whose alert has resolved, and records the outcome of earlier runs. */
export async function resolvePages(parts: AlertParts): Promise<void> {
  const { store } = parts;
  await Promise.all((await store.pages.due()).map((page) => resolvePage(parts, page)));
  for (const { resolver, isResolved, ...page } of await store.pages.withEndedResolver()) {
    if (!isResolved) await tellAdmins(parts, await store.runs.load(resolver));
    await store.pages.end(page, isResolved ? 'resolved' : 'left_open');
  }
}

async function resolvePage(parts: AlertParts, page: DuePage): Promise<void> {
  const { store } = parts;
  const paging = await store.runs.load(page.runId);
  const call = paging.calls.get(page.callKey);
  // Waits for the page's call to end: a resolve that overtook it would close nothing.
  if (call && isUnderWay(paging, call)) return;
  if (!call || !(call.finished || mayHaveHappened(call))) return store.pages.end(page, 'unsent');

  const inputs = await resolveArguments(parts, page, call);
  const run = await newRun(parts, {
    skill: resolvingSkill(parts, page.tool, Object.keys(inputs)),
    inputs,
    // Pages that joined one incident share one resolve.
    dedupeKey: `resolve:${sha256(JSON.stringify([page.tool, inputs]))}`,
    requester: paging.requested.requester,
    via: 'trigger',
    trigger: await triggerOf(parts, paging),
    parent: paging.id,
    // Permission to page covers resolving that page. Policies still apply.
    automatic: { target: `the page of run ${paging.id}` },
    ignoresPause: true,
  });
  await store.pages.resolve(page, { ...run, maxQueued: Infinity });
}

function isUnderWay(
  { status, steps }: RunState,
  { started, finished, failed }: CallState,
): boolean {
  return status === 'running' && !finished && !failed && !steps.get(started.step)?.finished;
}

/** Prefers the page's result to its arguments, since the result has the route that was used. */
async function resolveArguments(
  { store }: AlertParts,
  page: DuePage,
  { finished }: CallState,
): Promise<JsonObject> {
  const isKept = finished?.origin === 'live' && !(await store.retention.droppedAt(page.runId));
  const result = isKept ? await store.blobs.json(finished.result) : null;
  const known = isObject(result) ? result : {};
  return Object.fromEntries(
    Object.entries(page.arguments).map(([name, value]) => [name, known[name] ?? value]),
  );
}

/** The resolve is an ordinary run, so it passes the gateway, is audited, and survives a crash. */
function resolvingSkill({ config, compile }: AlertParts, tool: string, names: string[]): Skill {
  const seconds = config.limits.cleanup_retry_time;
  const definition = {
    name: RESOLVING_SKILL,
    description: 'Resolve the page of an alert that is over',
    permissions: ['admin'],
    inputs: names.map((name) => ({ name })),
    steps: [
      {
        id: 'resolve',
        description: 'Resolve the page',
        action: tool,
        inputs: Object.fromEntries(names.map((name) => [name, `{{ inputs.${name} }}`])),
        timeout: `${TRY_SECONDS}s`,
        retry: { within: `${Math.max(seconds, 1)}s` },
      },
    ],
  };
  const source = { name: RESOLVING_SKILL, yaml: JSON.stringify(definition), files: {} };
  const skill = compile(source);
  // A pager that hangs uses up the run's time limit, which must not cut the retries short.
  const timeMs = (seconds + 2 * TRY_SECONDS) * 1000;
  return { ...skill, constraints: { ...skill.constraints, timeMs } };
}

function tellAdmins({ store }: AlertParts, { id, requested, ended }: RunState): Promise<void> {
  const cause = ended?.error ? ` ${explain(ended.error)}` : '';
  const text = `📟 The alert of run ${requested.parent} is over, and its page is still open: run ${id} could not resolve it.${cause} Resolve it in the paging service.`;
  return store.notices.add('open pages', { key: id, text }, NOTICES_AN_HOUR);
}
