import { Type } from 'typebox';
import { readDuration, stepSchema, type StepBase } from '../../catalog/compile/index.js';
import { about } from '../../catalog/schemas/parts.js';
import { formatDuration, parseDurationMs } from '../../core/duration.js';
import { SkillrailError } from '../../core/errors.js';
import { rendererFor, type StepContext, type StepKind } from '../../engine/step/index.js';
import type { Done, Outcome } from '../../gateway/call.js';
import { parseValue, type ValueTemplate } from '../../language/index.js';

interface WaitStep extends StepBase {
  kind: 'wait';
  duration: ValueTemplate;
}

declare module '../../catalog/step.js' {
  interface StepTypes {
    wait: WaitStep;
  }
}

const DONE: Done = { kind: 'done', value: null, origin: 'live' };

const Pause = Type.Unsafe<string | number>({ type: ['number', 'string'] });
const keys = { for: about(Pause, 'A time such as 10m, or a template that gives one.') };
const WaitSchema = stepSchema(keys, ['for']);

export const waitStep: StepKind<WaitStep, typeof WaitSchema> = {
  actions: { wait: WaitSchema },
  compile(node, { parser }) {
    const time = node.get('for');
    if (time && !time.text.includes('{{')) readDuration(time, { allowZero: true });
    const duration = time ? parser.value(time) : parseValue(0);
    return { kind: 'wait', duration, traits: { flow: 'waits', arguments: { for: duration } } };
  },
  run: runWait,
};

async function runWait(step: WaitStep, context: StepContext): Promise<Outcome> {
  const { engine, run, scope, key } = context;
  const { journal } = run;
  const ms = parseDurationMs(await rendererFor(context, step).tree(step.duration, scope));
  if (ms === undefined) {
    throw new SkillrailError('invalid_input', '"for" did not give a duration.', {
      fix: 'Give seconds, or text such as 90s or 2h, up to ten years.',
    });
  }
  if (journal.state.requested.dryRun)
    return { ...DONE, fact: `dry run: would wait ${formatDuration(ms)}` };
  // Only `finally` is left after a cancel, and whoever cancelled wants it done now.
  if (journal.state.cancelledBy) return { ...DONE, fact: 'cut short by the cancel' };
  const now = engine.clock.now();
  const until = journal.state.timers.get(key)?.until ?? now + ms;
  if (now >= until) return DONE;
  if (!journal.state.timers.has(key))
    journal.note({ type: 'timer.set', key, step: step.id, until });
  return { kind: 'waiting', status: 'waiting', until };
}
