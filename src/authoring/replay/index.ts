import type { App } from '../../app/app.js';
import type { Ports } from '../../app/ports.js';
import { loadToolSpecs } from '../../app/tools.js';
import { checkInputs, InputError, type Config, type Skill } from '../../catalog/index.js';
import { OPERATOR } from '../../core/people.js';
import type { RunId } from '../../core/run.js';
import { Secrets } from '../../core/secrets/index.js';
import { AutonomyStore } from '../../features/autonomy/store.js';
import type { Interceptor } from '../../gateway/operation.js';
import { toDocument, type RunDocument } from '../../service/run-document.js';
import type { RunView } from '../../service/run-view.js';
import { currentSkill, loadFinishedRun, withReadOnlyStore } from '../past/history.js';
import { Recording } from '../past/recording.js';
import { withOfflineConfig } from '../skill-tests/offline.js';
import { recreateRun, StoppedClock, withTestApp } from '../skill-tests/test-app.js';
import { TestPeople } from '../skill-tests/test-people.js';
import { firstDifference, type Difference } from './difference.js';
import { cancelBetweenSteps, drive } from './drive.js';
import { pastPromotions, limitAgentTools } from './past-setup.js';
import { RecordedAnswers } from './recorded-answers.js';

export type { Difference };

export interface Replay {
  /** The replayed run, which is not stored. */
  run: RunView;
  document: RunDocument & { skill_changed: boolean; difference: Difference | null };
}

/** Runs a past run again on a scratch store, against today's skill and policies. */
export function replayRun(
  config: Config,
  id: RunId,
  ports: Partial<Pick<Ports, 'tools' | 'models'>> = {},
): Promise<Replay> {
  return withReadOnlyStore(config, async (store) => {
    const past = await loadFinishedRun(store, id);
    const { requester, now, timezone } = past.state.requested;
    const recorded = new RecordedAnswers(past, new Secrets(config.secrets));
    const clock = new StoppedClock(Date.parse(now));
    const tools = [...(await loadToolSpecs(config)), ...(ports.tools ?? [])];
    const voters = [...past.state.requests.values()].flatMap(({ requirements, review }) => [
      requirements.map(({ role }) => role),
      review?.role ? [review.role] : [],
    ]);
    const cancel = cancelBetweenSteps(past);
    let cancelSoon = (): void => {};
    const intercept: Interceptor = (call) => {
      if (call.key === cancel?.after) cancelSoon();
      return recorded.answer(call);
    };
    const appOptions = {
      ...ports,
      people: new TestPeople(requester, voters, config),
      clock,
      intercept,
      replayLog: recorded,
      reviseStep: await limitAgentTools(past, tools),
    };

    return withOfflineConfig({ ...config, timezone }, undefined, (offline) =>
      withTestApp(offline, appOptions, async (app) => {
        const skill = currentSkill(app.catalog, past);
        await new AutonomyStore(app.store.context).adopt(await pastPromotions(store, past));
        await start(app, skill, past);
        const { signals, runs } = app.store;
        // The store's next change is this call's result, and the cancel must follow it.
        cancelSoon = () => signals.once('change', () => signals.emit('cancel', id));
        if (cancel && !cancel.after) await runs.requestCancel(id, OPERATOR);
        await drive(app, clock, past);
        return report(app, past);
      }),
    );
  });
}

async function start(app: App, skill: Skill, past: Recording): Promise<void> {
  const { id, requested } = past.state;
  const { requester, via, conversation, dryRun, parent, automatic, unattended } = requested;
  const lineage = { parent, privateSources: requested.privateSources };
  const how = { requester, via, conversation, dryRun, automatic, unattended, ...lineage };
  let inputs = await past.inputs();
  try {
    // Stored inputs are redacted and may fail their checks, so only a changed skill rechecks them.
    if (skill.hash !== requested.skill.hash) inputs = checkInputs(skill, inputs, app.config.limits);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const refusal = { code: error.code, message: error.message };
    await recreateRun(app, id, { ...how, skill, inputs, refusal });
    return;
  }
  await recreateRun(app, id, { ...how, skill, inputs, trigger: await past.trigger() });
}

async function report(app: App, past: Recording): Promise<Replay> {
  const { id, requested, ended } = past.state;
  const difference = await firstDifference(past, await Recording.load(app.store, id));
  const replayed = await app.runs.view(id);
  // Hides the replay's requests, whose numbers could be mistaken for real ones.
  const run = { ...replayed, requests: [], error: difference ? replayed.error : ended?.error };
  return {
    run,
    document: {
      ...toDocument(run, await app.runs.outputs(id)),
      skill_changed: run.skill.hash !== requested.skill.hash,
      difference: difference ?? null,
    },
  };
}
