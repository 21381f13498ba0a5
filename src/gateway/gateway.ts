import type { SkillRule } from '../catalog/skill.js';
import { alwaysEndsRun, SkillrailError, toRunError, expectedError } from '../core/errors.js';
import type { Json, JsonObject } from '../core/json.js';
import type { Scope } from '../language/index.js';
import { isInDoubt } from '../store/run-state/index.js';
import { Admission, type Attempt } from './admission.js';
import { ItemRefused } from './batch.js';
import type {
  Call,
  CodeCall,
  Done,
  Outcome,
  DraftReview,
  ApprovalRequest,
  RunScope,
  Stopped,
  Waiting,
} from './call.js';
import type { Dependencies } from './dependencies.js';
import { execute } from './execution.js';
import { nextLookup, LookupUnavailable } from './lookups.js';
import { Needless, Withheld, type Operation } from './operation.js';
import { nameOf, toOperation } from './operations/index.js';
import { heldByPause, isHeldByPause } from './paused.js';
import { assertNotDenied, evaluateRules } from './policies.js';
import { recover } from './recovery.js';
import { runRenderer } from './renderer.js';
import { nextRound, Requests, requestsFor } from './requests.js';
import { currentRequester } from './roles.js';
import { shownText } from './shown.js';
import { withinTimeLimit } from './time-limit.js';
import { stillWaiting, wait } from './waits.js';

const PASSED: Done = { kind: 'done', value: null, origin: 'live' };
/** A code rerun gets twice its first run's time plus this, since it may have to start a process. */
const RERUN_SLACK_MS = 3000;

/** Every tool, script, code and model call of a run goes through `call`. */
export class Gateway {
  readonly #dependencies: Dependencies;
  readonly #requests: Requests;
  readonly #admission: Admission;

  constructor(dependencies: Dependencies) {
    this.#dependencies = dependencies;
    this.#requests = new Requests(dependencies.roles, dependencies.clock, dependencies.limits);
    this.#admission = new Admission(dependencies, this.#requests);
  }

  /** Idempotent: a finished key returns its recorded result. */
  async call(run: RunScope, key: string, call: Call): Promise<Outcome> {
    const finished = run.journal.state.calls.get(key)?.finished;
    if (finished) {
      return {
        kind: 'done',
        value: await run.journal.read(finished.result),
        origin: finished.origin,
        fact: finished.fact,
      };
    }
    try {
      return await this.#make({ run, key, call, operation: this.#prepare(run, key, call) });
    } catch (caught) {
      const error = expectedError(caught);
      if (
        'fallback' in call &&
        call.fallback &&
        (!alwaysEndsRun(error) || error instanceof Withheld)
      ) {
        return { kind: 'done', value: call.fallback(toRunError(error)), origin: 'fallback' };
      }
      return stopped(error);
    }
  }

  /**
   * Reruns finished code on marked copies of its variables, to learn where the marks go. Code has
   * no side effects, so the rerun is not logged as a call.
   */
  async rerunCode(run: RunScope, key: string, call: CodeCall): Promise<Json | undefined> {
    const { started, finished } = run.journal.state.calls.get(key) ?? {};
    if (!started || !finished) return undefined;
    const timeoutMs = 2 * Math.max(0, finished.at - started.at) + RERUN_SLACK_MS;
    const operation = toOperation(this.#dependencies, run, key, call);
    return withinTimeLimit(
      this.#dependencies,
      { step: { ...call.step, timeoutMs }, operation },
      [run.abandoned, run.overtime, run.cancelled],
      (signal) => operation.execute(signal, (live) => live()),
    ).then(
      ({ value }) => value,
      () => undefined,
    );
  }

  /** Requests approval of the details. Done once exactly these are approved under this key. */
  async ask(
    run: RunScope,
    key: string,
    { step, subject, details, marked, requirements, summary, confidential }: ApprovalRequest,
  ): Promise<Outcome> {
    const detailsHash = run.journal.keep(details);
    try {
      const waiting = await this.#requests.checkLatest(run, key);
      if (waiting) return waiting;
      if (
        requestsFor(run, key).some(
          (request) => request.status === 'approved' && request.arguments === detailsHash,
        )
      )
        return PASSED;
      const shown = shownText(details, marked);
      return await this.#requests.open(run, {
        kind: 'approval',
        key,
        step,
        tool: subject,
        arguments: detailsHash,
        shown: shown && run.journal.keep(shown),
        summary,
        confidential,
        requirements,
        cleanup: [],
      });
    } catch (error) {
      return this.#waitOrStop(run, key, step, error);
    }
  }

  /** Opens the next round of the review under this key. */
  async showDraft(
    run: RunScope,
    key: string,
    { step, review, content, marked, draft }: DraftReview,
  ): Promise<Waiting | Stopped> {
    const redacted = this.#dependencies.secrets.redact(content);
    const shown = shownText(redacted, marked);
    try {
      return await this.#requests.open(run, {
        kind: 'review',
        key,
        step: step.id,
        tool: step.traits.action,
        arguments: run.journal.keep(redacted),
        shown: shown && run.journal.keep(shown),
        review: nextRound(run, key, review, draft),
        requirements: [],
        cleanup: [],
      });
    } catch (error) {
      return this.#waitOrStop(run, key, step.id, error);
    }
  }

  /** Undefined unless the key's latest request is still open or was refused. */
  heldBy(run: RunScope, key: string): Promise<Waiting | Stopped | undefined> {
    return this.#requests
      .checkLatest(run, key)
      .catch((error: unknown) => stopped(expectedError(error)));
  }

  /** Rechecks the requester's roles when a run that has waited has no call left to do so. */
  async checkRequester(run: RunScope): Promise<Outcome> {
    return currentRequester(run).then(
      () => PASSED,
      (error: unknown) => this.#waitOrStop(run, 'requester', '', error),
    );
  }

  /** Evaluates one of a skill's own policies. An approval binds to the step outputs in `results`. */
  async check(
    run: RunScope,
    rule: SkillRule,
    scope: Scope,
    results: JsonObject,
    marked?: Json,
  ): Promise<Outcome> {
    const key = `policy:${rule.name}`;
    const step = rule.judges.at(-1) ?? '';
    try {
      const render = runRenderer(this.#dependencies, run);
      const { check, requirements } = await evaluateRules(render, rule.name, [rule], scope);
      if (!run.journal.state.checkedPolicies.has(key))
        run.journal.note({ type: 'policy.checked', key, step, check });
      assertNotDenied([check]);
      if (requirements.length === 0) return PASSED;
      return await this.ask(run, key, {
        step,
        subject: rule.name,
        details: results,
        marked,
        requirements,
      });
    } catch (error) {
      return stopped(expectedError(error));
    }
  }

  /** A wait that belongs to no step is shown on the last step. */
  #waitOrStop(run: RunScope, key: string, step: string, caught: unknown): Waiting | Stopped {
    if (!(caught instanceof LookupUnavailable)) return stopped(expectedError(caught));
    const last = run.journal.state.requested.plan.findLast(({ cleanup }) => !cleanup);
    const next = nextLookup(
      this.#dependencies,
      run,
      { key, step: step || (last?.id ?? '') },
      caught,
    );
    return next instanceof Error ? stopped(next) : wait(run, next);
  }

  #prepare(run: RunScope, key: string, call: Call): Operation {
    try {
      return toOperation(this.#dependencies, run, key, call);
    } catch (error) {
      const { secrets, tools } = this.#dependencies;
      const tool = nameOf(call);
      run.journal.note({
        type: 'call.refused',
        key,
        step: call.step.id,
        tool,
        effect: tools.get(tool)?.effect ?? 'read',
        arguments: run.journal.keep(call.kind === 'tool' ? secrets.redact(call.arguments) : {}),
        checks: [],
        error: secrets.redact(toRunError(expectedError(error))),
      });
      throw error;
    }
  }

  async #make(attempt: Attempt): Promise<Done | Waiting> {
    const { run, key } = attempt;
    const { calls } = run.journal.state;
    const earlier = calls.get(key);
    if (earlier?.failed && !earlier.waited && !earlier.reopened && !isInDoubt(earlier)) {
      const { error } = earlier.failed;
      throw new SkillrailError(error.code, error.message, { ...error, lasting: true });
    }

    const failures = earlier?.failures ?? 0;
    try {
      return await this.#attempt(attempt);
    } catch (caught) {
      const error = expectedError(caught);
      const state = calls.get(key);
      const hasJustEndedInDoubt = state && isInDoubt(state) && state.failures !== failures;
      if (hasJustEndedInDoubt) return this.#make(attempt);
      throw error;
    }
  }

  async #attempt(attempt: Attempt): Promise<Done | Waiting> {
    const { run, key } = attempt;
    const earlier = run.journal.state.calls.get(key);
    if (earlier?.deferred) return execute(this.#dependencies, attempt, false);

    const held =
      (await this.#requests.checkLatest(run, key)) ??
      stillWaiting(this.#dependencies.clock, run, key) ??
      (await this.#pausedNow(attempt)) ??
      (earlier && isInDoubt(earlier)
        ? await recover(this.#dependencies, this.#requests, attempt, earlier)
        : undefined);
    if (held) return held;

    const admission = await this.#admission.admit(attempt);
    return admission.kind === 'admitted'
      ? execute(this.#dependencies, attempt, admission.sample)
      : admission;
  }

  /** A paused run must not reach a service, even to inspect or recover a call. */
  async #pausedNow({ run, key, operation }: Attempt): Promise<Waiting | undefined> {
    const reachesOut = operation.inspect || run.journal.state.calls.has(key);
    const isHeld = reachesOut && (await isHeldByPause(run, this.#dependencies.tools));
    return isHeld ? heldByPause(run) : undefined;
  }
}

function stopped(error: SkillrailError): Stopped {
  return {
    kind: 'stopped',
    error: toRunError(error),
    needless: error instanceof Needless,
    item: error instanceof ItemRefused ? error.item : undefined,
  };
}
