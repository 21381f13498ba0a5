import type { CallToolResult, Tool } from '@modelcontextprotocol/sdk/types.js';
import { SkillrailError, unlessNotFound } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import { isSamePerson, type Actor } from '../core/people.js';
import type { Clock, Ids } from '../core/ports.js';
import { hasEnded, type RunId } from '../core/run.js';
import { retryLookups } from '../service/lookup-retry.js';
import type { RunDocument } from '../service/run-document.js';
import type { RunView } from '../service/run-view.js';
import type { Service } from '../service/service.js';
import { toHeldResult, toResult } from './run-result.js';
import { GET_RUN, getRunTool, toTool } from './tool-list.js';

/** Half of the SDK clients' default timeout. */
const MAX_WAIT_MS = 30_000;
const POLL_MS = 200;

export interface McpParts {
  service: Service;
  clock: Clock;
  ids: Ids;
  /** Makes this process work on a run. The bot omits it, since its worker claims every run. */
  workOn?: (id: RunId) => void;
  /** Aborts just before shutdown, so that a client gets its run's id and does not start another. */
  closing?: AbortSignal;
}

/** Lets one identity start skills over MCP and read those runs. It cannot decide requests. */
export class SkillTools {
  readonly #parts: McpParts;
  readonly #actor: Actor;

  constructor(parts: McpParts, identity: string) {
    this.#parts = parts;
    this.#actor = { id: identity, via: 'mcp' };
  }

  async list(): Promise<Tool[]> {
    const skills = await this.#read(() => this.#parts.service.skills.offeredTo(this.#actor));
    return [...skills.filter(({ modelInvocable }) => modelInvocable).map(toTool), getRunTool];
  }

  /** Aborting stops the wait, not the run. */
  async call(name: string, args: JsonObject, signal: AbortSignal): Promise<CallToolResult> {
    const { service, clock, workOn, closing } = this.#parts;
    const giveUpAt = clock.monotonic() + MAX_WAIT_MS;
    const mayWait = (): boolean => clock.monotonic() < giveUpAt && !closing?.aborted;
    const id = name === GET_RUN ? runIdIn(args) : await this.#start(name, args);
    const held = await this.#whileHeld(id, mayWait, signal);
    if (held) return toHeldResult(held);
    let run = await (name === GET_RUN ? this.#find(id) : service.runs.view(id));
    if (!hasEnded(run.status)) workOn?.(run.id);
    while (isActive(run, clock.now()) && mayWait()) {
      await clock.sleep(POLL_MS, signal);
      run = await service.runs.view(run.id);
    }
    return toResult(run);
  }

  /** Polls a held request until it has a run, and resumes it, since there may be no bot to do so. */
  async #whileHeld(
    id: RunId,
    mayWait: () => boolean,
    signal: AbortSignal,
  ): Promise<RunDocument | undefined> {
    const { service, clock } = this.#parts;
    let held = await service.held.find(id, this.#actor);
    while (held?.status === 'waiting' && mayWait()) {
      await clock.sleep(POLL_MS, signal);
      await service.held.resume();
      held = await service.held.find(id, this.#actor);
    }
    return held;
  }

  /** Retries role lookups within the client's timeout. */
  #read<T>(work: () => Promise<T>): Promise<T> {
    const { clock, closing } = this.#parts;
    const pause = (ms: number, cause: Error): Promise<void> =>
      clock.sleep(ms, closing).catch(() => Promise.reject(cause));
    return retryLookups({ clock, limitMs: () => MAX_WAIT_MS / 2, pause }, work);
  }

  async #start(name: string, inputs: JsonObject): Promise<RunId> {
    const { service, ids } = this.#parts;
    if (service.skills.isWithheld(name)) await service.skills.open(name, this.#actor);
    const skill = service.skills.all().find((candidate) => candidate.name === name);
    if (!skill?.modelInvocable || !skill.userInvocable) {
      throw new SkillrailError('not_found', `No skill named "${name}" is offered to agents.`, {
        fix: 'List the tools again.',
      });
    }
    const dedupeKey = `mcp:${ids.next()}`;
    return service.held.start({ skill: name, inputs, actor: this.#actor, dedupeKey });
  }

  /** Finds only this identity's own MCP runs: no other run was meant for a model. */
  async #find(id: RunId): Promise<RunView> {
    const { runs } = this.#parts.service;
    const run = await runs.view(id).catch(unlessNotFound);
    const reader = { id: this.#actor.id, email: this.#actor.id };
    if (run?.via !== 'mcp' || !isSamePerson(reader, run.requester)) {
      throw new SkillrailError('not_found', 'There is no such run, or it was not started here.', {
        fix: 'Pass the run_id that the skill gave.',
      });
    }
    // Refuses a requester who has since been deactivated.
    await this.#read(() => runs.read(id, this.#actor));
    return run;
  }
}

function runIdIn({ run_id: id }: JsonObject): RunId {
  if (typeof id === 'string') return id;
  throw new SkillrailError('invalid_input', '"run_id" must be text.', {
    fix: 'Pass the run_id that the skill gave.',
  });
}

/** False once the run has ended, or waits for a person, a timer or the end of a pause. */
function isActive({ status, steps, pause, delays }: RunView, now: number): boolean {
  if (pause) return false;
  if (status === 'waiting' && delays.length > 0) return true;
  // With no timer, the run waits only for a Slack post to be delivered.
  if (status === 'waiting') return steps.every(({ until = 0 }) => until <= now);
  return status === 'queued' || status === 'running';
}
