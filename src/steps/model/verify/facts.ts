import type { ModelStep } from '../../../catalog/compile/index.js';
import { countsOf, type TraceCounts, type TracedAnswer } from '../../../core/trace.js';
import { count, listOf } from '../../../core/wording.js';
import type { Prompt } from '../prompt/index.js';

/** The checklist's words for an answer: whether its input was cut, its checks and its figures. */
export function answerFacts(
  { verify, outputSchema, contextMaxTokens = 0 }: ModelStep,
  { cut }: Prompt,
  trace: TracedAnswer | undefined,
): string[] {
  const counts = trace && countsOf(trace);
  const { numbers, sections = [], maxLength } = verify ?? {};
  const mustPass = numbers && counts && counts.untraced === 0 && !counts.failed;
  const passed = [
    outputSchema && 'format',
    mustPass && count(counts.traced, 'figure'),
    sections.length > 0 && count(sections.length, 'section'),
    maxLength !== undefined && 'length',
  ].filter((check) => typeof check === 'string');
  return [
    ...(cut ? [`input cut to fit ${count(contextMaxTokens, 'token')}`] : []),
    ...(passed.length > 0 ? [`checked ${listOf(passed)}`] : []),
    ...(counts && !mustPass ? tracedFacts([counts]) : []),
  ];
}

/** Such as "7 figures traced, 2 not". Nothing for answers that state none. */
export function tracedFacts(all: TraceCounts[]): string[] {
  if (all.some(({ failed }) => failed)) return ['its figures could not be traced'];
  const traced = all.reduce((sum, counts) => sum + counts.traced, 0);
  const untraced = all.reduce((sum, counts) => sum + counts.untraced, 0);
  if (traced === 0) return untraced > 0 ? [`${count(untraced, 'figure')} not traced`] : [];
  return [`${count(traced, 'figure')} traced`, ...(untraced > 0 ? [`${untraced} not`] : [])];
}
