import type { JsonObject } from '../core/json.js';
import { carryMarks } from '../core/marks/carry.js';
import { legendOf, listMarkedFigures, showMarks } from '../core/marks/show.js';
import type { Shown } from '../core/request.js';
import type { RequestView, RunView } from './run-view.js';

interface Call {
  arguments: JsonObject;
  shown?: Shown;
}

/** The reply with its marks. They are carried onto `reply`, where cards may since have been masked. */
export function shownReply({ reply, markedReply }: RunView): RunView['reply'] {
  return markedReply ? showMarks(carryMarks(reply, markedReply)) : reply;
}

/** The arguments as they are sent, with any marks. */
export function shownArguments({ arguments: plain, shown }: Call): JsonObject {
  return shown?.arguments ?? plain;
}

/** Footnotes for calls: the figures that could not be marked in place, and the legend. */
export function notesOnCalls(calls: Call[], ...beside: (string | undefined)[]): string[] {
  const figures = new Set(calls.flatMap(({ shown }) => shown?.figures ?? []));
  const named = listMarkedFigures('the arguments', [...figures]);
  const marked = calls.map(({ shown }) => shown?.arguments);
  const legend = legendOf([marked, named, beside]);
  // A prose argument already ends with the legend.
  const isSaid = !!legend && JSON.stringify(marked).includes(legend);
  return [named, isSaid ? undefined : legend].filter((line) => line !== undefined);
}

export function notesOnRequest(request: RequestView): string[] {
  return notesOnCalls([request, ...request.cleanup], request.summary, request.review?.setback);
}

/** Names the untraced figures that went into a file, such as a CSV or a chart. */
export function noteOnFile({ artifacts }: RunView, hash: string): string | undefined {
  return listMarkedFigures(
    'the file',
    artifacts.find(({ artifact }) => artifact === hash)?.figures,
  );
}
