import { isDeepStrictEqual } from 'node:util';
import { isArtifact } from '../../core/artifact.js';
import { isObject, mapItems, sizeOf, type Json, type JsonObject } from '../../core/json.js';
import type { Recording } from '../past/recording.js';
import type { Disguise } from './disguise.js';

const LONGEST_EXPECTED_BYTES = 8000;
const MOST_CALLS_WITH_ARGUMENTS = 50;

/** Whether a policy or a person ended the run. That is no fault of its skill's. */
export function wasStopped({ state, events }: Recording): boolean {
  if (state.status !== 'denied') return state.status === 'rejected' || state.status === 'expired';
  return events.some(
    (event) =>
      (event.type === 'policy.checked' && event.check.result === 'DENY') ||
      (event.type === 'call.refused' && event.checks.some(({ result }) => result === 'DENY')),
  );
}

/**
 * The calls that a trial made, and as much of its reply as the real one bears out. A value that the
 * skill put together from harmless pieces is left out if `disguise` would hide it.
 */
export function expectationsFrom(
  observed: JsonObject,
  realReply: JsonObject,
  disguise: Disguise,
): { expect: JsonObject; leftOut: string[] } {
  const { status = null, private: isPrivate = false } = observed;
  const isFit = (value: Json, real: Json): boolean =>
    isShort(value) && isDeepStrictEqual(value, disguise.of(real));

  const reply = comparable(observed.reply ?? {}) as JsonObject;
  const real = comparable(realReply) as JsonObject;
  const kept = Object.entries(reply).filter(([name, value]) => isFit(value, real[name] ?? null));

  const calls = [observed.calls].flat().filter(isObject);
  const expected = calls.map(({ step = null, arguments: args }) => {
    // A prompt is not expected word for word, as that would fail at every edit.
    if (calls.length > MOST_CALLS_WITH_ARGUMENTS || !isObject(args) || 'masked' in args)
      return step;
    const given = Object.entries(comparable(args) as JsonObject);
    return { step, arguments: Object.fromEntries(given.filter(([, one]) => isFit(one, one))) };
  });

  return {
    expect: {
      status,
      calls: expected,
      ...(kept.length > 0 && { reply: Object.fromEntries(kept) }),
      private: isPrivate,
    },
    leftOut: Object.keys(reply).filter((name) => kept.every(([other]) => other !== name)),
  };
}

function isShort(value: Json): boolean {
  return sizeOf(value) <= LONGEST_EXPECTED_BYTES;
}

/** A chart's bytes depend on the machine's fonts, so a file is expected by its name. */
function comparable(value: Json): Json {
  return isArtifact(value) ? { name: value.name } : mapItems(value, comparable);
}
