import type { Static } from 'typebox';
import {
  derivedText,
  looksLikeFile,
  referencesOf,
  type CompileContext,
  type ContextItem,
  type Written,
  type YamlNode,
} from '../../catalog/compile/index.js';
import { isDoc } from '../../catalog/files/docs.js';
import type { Template } from '../../language/index.js';
import { loadDoc } from './contracts.js';
import type { ContextSchema } from './schema.js';

const PLAIN_PATH = /^[\p{L}\p{M}\p{N}_]+(\.[\p{L}\p{M}\p{N}_]+)*(\.\*)?$/u;

/** An item, and the full paths of what it reads. A file's path is its name. */
interface Candidate {
  item: ContextItem;
  reads: string[][];
  /** The item is the value that it reads, and not something computed from it. */
  isWhole: boolean;
}

/** What a model sees besides its prompt: each included thing once, and no excluded one. */
export function compileModelContext(
  node: YamlNode<Static<typeof ContextSchema>> | undefined,
  prompt: Template,
  context: CompileContext,
): ContextItem[] {
  let candidates = (node?.get('include')?.items() ?? []).flatMap((entry) =>
    readEntry(entry, context),
  );
  for (const entry of node?.get('exclude')?.items() ?? []) {
    candidates = exclude(candidates, entry, context);
  }

  const shown = referencesOf(prompt)
    .filter(({ printedWhole }) => printedWhole)
    .map(({ path }) => context.scope.inFull(path));
  const items: ContextItem[] = [];
  for (const { item, reads, isWhole } of candidates) {
    if (isWhole && reads.every((path) => shown.some((outer) => contains(outer, path)))) continue;
    if (isWhole) shown.push(...reads);
    items.push(item);
  }
  return items;
}

function readEntry(entry: Written, context: CompileContext): Candidate[] {
  const { text } = entry;
  const { scope, parser, location } = context;
  if (isDoc(text))
    return [
      { item: { label: text, doc: loadDoc(entry, context) }, reads: [[text]], isWhole: true },
    ];
  if (isFile(text, context)) {
    context.open(entry);
    return [{ item: { label: text, file: text }, reads: [[text]], isWhole: true }];
  }
  if (!PLAIN_PATH.test(text)) {
    const value = parser.expression(entry);
    const reads = referencesOf(value).map(({ path }) => scope.inFull(path));
    return [{ item: { label: text, value }, reads, isWhole: false }];
  }
  const named = readPath(entry, context);
  return (named ? scope.valuesUnder(named, location) : []).map((path) => {
    const [root = '', ...keys] = path;
    const value = parser.expression(derivedText(entry, root + keys.map(accessor).join('')));
    return { item: { label: path.join('.'), value }, reads: [path], isWhole: true };
  });
}

function accessor(key: string): string {
  return /^\d+$/.test(key) ? `[${key}]` : `.${key}`;
}

function exclude(candidates: Candidate[], entry: Written, context: CompileContext): Candidate[] {
  const path = isFile(entry.text, context) ? [entry.text] : readPath(entry, context);
  if (!path) return candidates;
  const kept = candidates.filter(({ reads }) => !reads.some((read) => contains(path, read)));
  const holder = kept.find(({ reads }) => reads.some((read) => contains(read, path)));
  if (holder) {
    entry.error(
      `This is a part of "${holder.item.label}", which can only be left out whole. Include just the parts that the model should see.`,
    );
  } else if (kept.length === candidates.length) {
    entry.warn('Nothing under "include" matches this, so it leaves nothing out.');
  }
  return kept;
}

function readPath(entry: Written, { scope, location }: CompileContext): string[] | undefined {
  const path = entry.text.replace(/\.\*$/, '').split('.');
  const problem = scope.at(location)(path);
  if (problem) entry.error(problem);
  return problem ? undefined : scope.inFull(path);
}

function isFile(text: string, { scope }: CompileContext): boolean {
  if (/^[^|{]*\//.test(text)) return true;
  const [root = '', ...rest] = text.split('.');
  // An output called `notes` does not make `notes.md` a reference.
  if (rest.length === 1 && /\.(md|txt|ya?ml|csv)$/.test(text))
    return root !== 'steps' && root !== 'inputs';
  return looksLikeFile(text) && rest.length === 1 && !scope.knows(root);
}

function contains(outer: string[], inner: string[]): boolean {
  return outer.every((key, index) => key === inner[index]);
}
