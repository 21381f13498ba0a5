import { isDeepStrictEqual } from 'node:util';
import { isArtifact } from '../../core/artifact.js';
import { isObject, mapItems, sizeOf, type Json, type JsonObject } from '../../core/json.js';
import type { Recording } from '../past/recording.js';
import type { Anonymizer } from './anonymizer.js';

const LONGEST_EXPECTED_BYTES = 8000;
const MOST_CALLS_WITH_ARGUMENTS = 50;

/** Whether a policy or a person ended the run, which is not the skill's fault. */
export function wasStopped({ state, events }: Recording): boolean {
  if (state.status !== 'denied') return state.status === 'rejected' || state.status === 'expired';
  return events.some(
    (event) =>
      (event.type === 'policy.checked' && event.check.result === 'DENY') ||
      (event.type === 'call.refused' && event.checks.some(({ result }) => result === 'DENY')),
  );
}

/**
 * Builds `expect` from a trial's calls and the reply values that match the real run's. Omits values
 * that `anonymizer` would change, which a skill can assemble from harmless pieces.
 */
export function expectationsFrom(
  observed: JsonObject,
  realReply: JsonObject,
  anonymizer: Anonymizer,
): { expect: JsonObject; leftOut: string[] } {
  const { status = null, private: isPrivate = false } = observed;
  const isExpectable = (value: Json, real: Json): boolean =>
    sizeOf(value) <= LONGEST_EXPECTED_BYTES && isDeepStrictEqual(value, anonymizer.of(real));

  const reply = comparable(observed.reply ?? {}) as JsonObject;
  const real = comparable(realReply) as JsonObject;
  const kept = Object.entries(reply).filter(([name, value]) =>
    isExpectable(value, real[name] ?? null),
  );

  const calls = [observed.calls].flat().filter(isObject);
  const expected = calls.map(({ step = null, arguments: args }) => {
    // Prompts are not compared, since every edit would fail the test.
    if (calls.length > MOST_CALLS_WITH_ARGUMENTS || !isObject(args) || 'masked' in args)
      return step;
    const given = Object.entries(comparable(args) as JsonObject);
    return {
      step,
      arguments: Object.fromEntries(given.filter(([, one]) => isExpectable(one, one))),
    };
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

/** A chart's bytes depend on the machine's fonts, so a file is expected by its name. */
function comparable(value: Json): Json {
  return isArtifact(value) ? { name: value.name } : mapItems(value, comparable);
}
