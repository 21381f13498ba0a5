import { isObject, mapItems, type Json, type JsonObject } from '../core/json.js';
import { carryMarks } from '../core/marks/carry.js';
import { bare, hasMarks } from '../core/marks/copy.js';
import { figuresIn, legendOf, listMarkedFigures, showMarks } from '../core/marks/show.js';
import type { Shown } from '../core/request.js';
import type { Prose } from '../core/tool.js';

/** Marks the untraced figures in a call's prose arguments. Undefined if no argument has any. */
export function shownCall(
  args: JsonObject,
  rerun: Json | undefined,
  prose?: Prose,
): Shown | undefined {
  const copy = carryMarks(args, rerun);
  if (!hasMarks(copy)) return undefined;
  const forMachines: Json[] = [];
  const show = (value: Json, path: string): Json => {
    if (!hasMarks(value)) return value;
    if (Array.isArray(value)) return value.map((item) => show(item, path));
    if (isObject(value))
      return mapItems(value, (child, name) => show(child, path ? `${path}.${name}` : `${name}`));
    if (prose?.marked.includes(path)) return showMarks(value);
    forMachines.push(value);
    return bare(value);
  };
  const shown = show(copy, '') as JsonObject;
  const figures = figuresIn(forMachines);
  if (!prose) return { figures };

  const beside = Object.entries(prose.named ?? {}).map(([name, place]) =>
    listMarkedFigures(place, figuresIn(copy[name] ?? null)),
  );
  const notes = [...beside, legendOf([shown, ...beside])].filter(Boolean);
  if (notes.length === 0) return { figures };
  const body = shown[prose.legend];
  const text = [typeof body === 'string' && body.trimEnd(), ...notes].filter(Boolean).join('\n\n');
  return { arguments: { ...shown, [prose.legend]: text }, figures };
}

/** Marks a draft or an approval's details, all of which are read by people. */
export function shownText(details: JsonObject, rerun: Json | undefined): Shown | undefined {
  const copy = carryMarks(details, rerun);
  return hasMarks(copy) ? { arguments: showMarks(copy), figures: [] } : undefined;
}
