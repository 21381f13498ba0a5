import type { CallToolResult, Tool } from '@modelcontextprotocol/sdk/types.js';
import { SkillrailError, unlessNotFound } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import { isSamePerson, type Actor } from '../core/people.js';
import type { Clock, Ids } from '../core/ports.js';
import { hasEnded, type RunId } from '../core/run.js';
import type { RunView } from '../service/run-view.js';
import type { Service } from '../service/service.js';
import { toResult } from './run-result.js';
import { GET_RUN, getRunTool, toTool } from './tool-list.js';

/** Half of what the SDK's clients wait by default. */
const PATIENCE_MS = 30_000;
const POLL_MS = 200;

export interface McpParts {
  service: Service;
  clock: Clock;
  ids: Ids;
  /** Has this process work on a run. A bot takes every run without being told. */
  workOn?: (id: RunId) => void;
  /** Aborts shortly before connections are cut. A client that never learnt its run's id would start another. */
  closing?: AbortSignal;
}

/** What one identity can do over MCP: start skills, and read those runs. It can decide nothing. */
export class SkillTools {
  readonly #parts: McpParts;
  readonly #actor: Actor;

  constructor(parts: McpParts, identity: string) {
    this.#parts = parts;
    this.#actor = { id: identity, via: 'mcp' };
  }

  async list(): Promise<Tool[]> {
    const skills = await this.#parts.service.skills.offeredTo(this.#actor);
    return [...skills.filter(({ modelInvocable }) => modelInvocable).map(toTool), getRunTool];
  }

  /** Aborting stops the wait, not the run. */
  async call(name: string, args: JsonObject, signal: AbortSignal): Promise<CallToolResult> {
    const { service, clock, workOn, closing } = this.#parts;
    let run = await (name === GET_RUN ? this.#find(args) : this.#start(name, args));
    if (!hasEnded(run.status)) workOn?.(run.id);
    const giveUpAt = clock.monotonic() + PATIENCE_MS;
    while (isMoving(run, clock.now()) && clock.monotonic() < giveUpAt && !closing?.aborted) {
      await clock.sleep(POLL_MS, signal);
      run = await service.runs.view(run.id);
    }
    return toResult(run);
  }

  async #start(name: string, inputs: JsonObject): Promise<RunView> {
    const { service, ids } = this.#parts;
    if (service.skills.isWithheld(name)) await service.skills.open(name, this.#actor);
    const skill = service.skills.all().find((candidate) => candidate.name === name);
    if (!skill?.modelInvocable || !skill.userInvocable) {
      throw new SkillrailError('not_found', `No skill named "${name}" is offered to agents.`, {
        fix: 'List the tools again.',
      });
    }
    const dedupeKey = `mcp:${ids.next()}`;
    return service.runs.start({ skill: name, inputs, actor: this.#actor, dedupeKey });
  }

  /** Not what its person ran elsewhere, nor what an admin could read: none of that was meant for a model. */
  async #find({ run_id: id }: JsonObject): Promise<RunView> {
    const { runs } = this.#parts.service;
    if (typeof id !== 'string') {
      throw new SkillrailError('invalid_input', '"run_id" must be text.', {
        fix: 'Pass the run_id that the skill gave.',
      });
    }
    const run = await runs.view(id).catch(unlessNotFound);
    const reader = { id: this.#actor.id, email: this.#actor.id };
    if (run?.via !== 'mcp' || !isSamePerson(reader, run.requester)) {
      throw new SkillrailError('not_found', 'There is no such run, or it was not started here.', {
        fix: 'Pass the run_id that the skill gave.',
      });
    }
    // Refuses a requester who has since been deactivated.
    await runs.read(id, this.#actor);
    return run;
  }
}

/** False once it has ended, or waits for a person, a timer or the end of a pause. */
function isMoving({ status, steps, pause, delays }: RunView, now: number): boolean {
  if (pause) return false;
  if (status === 'waiting' && delays.length > 0) return true;
  // With no timer, it waits only for Slack to take a post.
  if (status === 'waiting') return steps.every(({ until = 0 }) => until <= now);
  return status === 'queued' || status === 'running';
}
