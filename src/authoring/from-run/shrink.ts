import { isObject, mapItems, sizeOf, type Json, type JsonObject } from '../../core/json.js';
import { startOf } from '../../core/text.js';
import type { Transcript } from './transcribe.js';

/** The most JSON in a case's answers that a person would still read. */
const READABLE_BYTES = 48_000;
const HEAD_LENGTHS = [100, 20, 5, 1];
const CHARACTERS_PER_ITEM = 100;
const SHORTEST_CUT_TEXT = 1000;
const MAX_HALVINGS = 40;

const COUNTS = ['row_count', 'file_count'];

type Answers = Transcript['answers'];
type Cuttable = Json[] | string;

/**
 * Shrinks large results while the run still ends the same way. Tries the head of each first, then
 * bisects the largest to close in on the row that matters.
 */
export async function shrink(
  whole: Answers,
  endsTheSame: (answers: Answers) => Promise<boolean>,
): Promise<Answers> {
  if (sizeOf(whole) <= READABLE_BYTES) return whole;
  for (const length of HEAD_LENGTHS) {
    const answers = mapResults(whole, (part) => headOf(part, length));
    if (sizeOf(answers) > READABLE_BYTES) continue;
    if (await endsTheSame(answers)) return answers;
    break;
  }

  let answers = whole;
  for (let round = 0; round < MAX_HALVINGS && sizeOf(answers) > READABLE_BYTES; round++) {
    const smaller = await halve(answers, endsTheSame);
    if (!smaller) break;
    answers = smaller;
  }
  return answers;
}

async function halve(
  answers: Answers,
  endsTheSame: (answers: Answers) => Promise<boolean>,
): Promise<Answers | undefined> {
  let [largest, largestSize]: [Cuttable | undefined, number] = [undefined, 0];
  mapResults(answers, (part) => {
    const size = part.length > 1 ? sizeOf(part) : 0;
    if (size > largestSize) [largest, largestSize] = [part, size];
    return part;
  });
  for (const side of ['start', 'end']) {
    const half = mapResults(answers, (part) => {
      if (largestSize === 0 || part !== largest) return part;
      const middle = Math.ceil(part.length / 2);
      return side === 'start' ? part.slice(0, middle) : part.slice(middle);
    });
    if (largestSize > 0 && (await endsTheSame(half))) return half;
  }
  return undefined;
}

function headOf(part: Cuttable, length: number): Cuttable {
  if (Array.isArray(part)) return part.slice(0, length);
  return startOf(part, Math.max(SHORTEST_CUT_TEXT, length * CHARACTERS_PER_ITEM));
}

/** Maps each list and string in tool and script results, outermost first. */
function mapResults(answers: Answers, change: (part: Cuttable) => Cuttable): Answers {
  const within = (value: Json): Json => {
    if (typeof value === 'string') return change(value);
    if (Array.isArray(value)) return (change(value) as Json[]).map(within);
    return mapItems(value, (item, name) => (name === 'columns' ? item : within(item)));
  };
  const ofAnswer = (answer: JsonObject): JsonObject => {
    const { result, tools, usage } = answer;
    if (Array.isArray(tools)) return { ...answer, tools: tools.filter(isObject).map(ofAnswer) };
    return result === undefined || usage ? answer : { ...answer, result: recount(within(result)) };
  };
  return Object.fromEntries(
    Object.entries(answers).map(([step, list]) => [step, list.map(ofAnswer)]),
  );
}

function recount(result: Json): Json {
  if (!isObject(result)) return result;
  const counted = result.rows ?? result.files;
  const name = COUNTS.find((count) => count in result);
  return name && Array.isArray(counted) ? { ...result, [name]: counted.length } : result;
}
