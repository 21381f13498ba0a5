import { isObject, type Json } from '../../core/json.js';
import { isNumber } from '../../core/numbers.js';
import { shorten, singleLine } from '../../core/text.js';
import { listOf } from '../../core/wording.js';
import { mayHaveHappened, type CallState, type RunState } from '../../store/run-state/index.js';
import type { LoopState } from '../../store/run-state/loops.js';
import { callKey, itemKey } from '../step/context.js';

/** Longer lists of items are named by position alone. */
const MOST_LABELS = 10;
const LONGEST_LABEL = 40;

/** Items are listed by position, from 1, so this holds none of the run's data. */
export interface LoopProgress {
  total: number;
  done: number[];
  failed: number[];
  written: number[];
  inDoubt: number[];
}

export function itemCall({ calls }: RunState, loop: string, index: number): CallState | undefined {
  return calls.get(callKey(itemKey(loop, index)));
}

export function wasWritten(call: CallState | undefined): boolean {
  if (call?.posted) return true;
  return (
    call?.started.effect === 'write' && !!call.finished && call.finished.settledBy !== 'dry_run'
  );
}

export function progressOf(state: RunState, { key, total, finished }: LoopState): LoopProgress {
  const progress: LoopProgress = { total, done: [], failed: [], written: [], inDoubt: [] };
  for (let index = 0; index < total; index++) {
    const [item, call] = [finished.get(index), itemCall(state, key, index)];
    if (item?.error) progress.failed.push(index + 1);
    // A kill can come between a write's record and its item's.
    else if (item || wasWritten(call)) progress.done.push(index + 1);
    if (wasWritten(call)) progress.written.push(index + 1);
    if (call && mayHaveHappened(call)) progress.inDoubt.push(index + 1);
  }
  return progress;
}

/** `3 of 4 done`. */
export function tally({ done, total }: LoopProgress): string {
  return `${done.length.toLocaleString('en-US')} of ${total.toLocaleString('en-US')} done`;
}

/** Which items were written and which may have been, in sentences. */
export function describeWrites({ written, inDoubt }: LoopProgress, list?: Json[]): string {
  const sentences = [
    written.length > 0 && `Written: ${nameItems(written, list)}.`,
    inDoubt.length > 0 && `In doubt, so check before repeating: ${nameItems(inDoubt, list)}.`,
  ];
  return sentences.filter(Boolean).join(' ') || 'No item was written.';
}

/** `items 1 and 3 (A-3)`, or for many, `items 1 to 59 and 61`. */
export function nameItems(positions: number[], list?: Json[]): string {
  const names =
    list && positions.length <= MOST_LABELS
      ? positions.map((position) => numbered(position, list))
      : ranges(positions);
  return `${positions.length === 1 ? 'item' : 'items'} ${listOf(names)}`;
}

/** `3 (A-3)`. A row's label is its first column. */
export function numbered(position: number, list: Json[]): string {
  const item = list[position - 1];
  const value = isObject(item) ? Object.values(item)[0] : item;
  const label = typeof value === 'string' || isNumber(value) ? singleLine(String(value)) : '';
  return label ? `${position} (${shorten(label, LONGEST_LABEL)})` : String(position);
}

function ranges(positions: number[]): string[] {
  const firsts = positions.filter((position, at) => positions[at - 1] !== position - 1);
  const lasts = positions.filter((position, at) => positions[at + 1] !== position + 1);
  return firsts.flatMap((first, at) => {
    const last = lasts[at] ?? first;
    return last - first > 1 ? `${first} to ${last}` : [...new Set([first, last])].map(String);
  });
}
