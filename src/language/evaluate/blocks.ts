import { createRequire } from 'node:module';
import type Handlebars from 'handlebars';
import { isContainer, isObject } from '../../core/json.js';
import { count } from '../../core/wording.js';
import type { Block, Tag, ValueTag } from '../parse/tags.js';
import type { Template } from '../parse/template.js';
import { checkResultSize, spend, WORK } from '../runtime/allowance.js';
import { LanguageError, quote } from '../runtime/errors.js';
import { keysOf, kindOf, type Scope } from '../runtime/values.js';
import { evaluate, holds } from './evaluate.js';

/** The current iteration of an open block. `key` is set for an `#each` over an object. */
export interface Iteration {
  block: Block;
  index: number;
  key?: string;
}

/**
 * Handles one `{{ }}`, given its scope and the enclosing iterations, outermost first. Returns the
 * size that the value adds to the result.
 */
export type Fill = (tag: ValueTag, scope: Scope, iterations: Iteration[]) => number;

const MAX_REPEATS = 1_000_000;
const SLOT = '\0';
// Text that Handlebars would read as its own syntax goes into a slot too.
// oxlint-disable-next-line no-control-regex
const NOT_PLAIN = /[{}\\\0]+/g;

/**
 * Handlebars runs a skeleton of the template, in which every tag is a numbered helper call. It
 * decides on blocks and white space, and never sees an expression or a value.
 */
interface Skeleton {
  run: Handlebars.TemplateDelegate<Scope>;
  slots: (string | ValueTag)[];
  blocks: Block[];
}

const skeletons = new WeakMap<Template, Skeleton>();

/**
 * Expands the blocks, and returns the text split at each `{{ }}`. Calls `fill` for each, in order.
 */
export function expandBlocks(template: Template, scope: Scope, fill: Fill): string[] {
  const skeleton = skeletons.get(template) ?? compile(template);
  skeletons.set(template, skeleton);
  const passed: Skeleton['slots'] = [];
  const iterations: Iteration[] = [];
  let repeats = 0;
  /**
   * The result's size so far, in two parts: the slots' contents, and the text that Handlebars
   * wrote.
   */
  let [inSlots, written] = [0, 0];
  const helpers = {
    slot(this: Scope, index: number): string {
      const slot = skeleton.slots[index] ?? '';
      passed.push(slot);
      const size = typeof slot === 'string' ? slot.length : fill(slot, this, iterations);
      spend(WORK.item * 4);
      checkResultSize((inSlots += Math.max(size - SLOT.length, 0)) + written);
      return SLOT;
    },
    block(this: Scope, index: number, { fn, inverse }: Handlebars.HelperOptions): string {
      const block = skeleton.blocks[index] as Block;
      const { length, keys, scopeAt } = iterationsOf(block, this);
      repeats += length;
      if (repeats > MAX_REPEATS) {
        throw new LanguageError(
          `This template repeats its blocks more than ${count(MAX_REPEATS, 'time')}.`,
          block.expression.root.offset,
          'Shorten its lists with | take(n).',
        );
      }
      const before = written;
      let text = '';
      for (let iteration = 0; iteration < Math.max(length, 1); iteration++) {
        if (length > 0) iterations.push({ block, index: iteration, key: keys?.[iteration] });
        const body = length > 0 ? fn(scopeAt(iteration)) : inverse(this);
        if (length > 0) iterations.pop();
        text += body;
        spend(WORK.iteration + body.length);
        checkResultSize(inSlots + (written = before + text.length));
      }
      return text;
    },
  };
  const [first = '', ...texts] = skeleton.run(scope, { helpers }).split(SLOT);
  const parts = [first];
  for (const [index, text] of texts.entries()) {
    const slot = passed[index];
    parts.push(typeof slot === 'string' ? `${parts.pop()}${slot}${text}` : text);
  }
  return parts;
}

/** The names that a block defines for its body. */
export function localsOf({ name, parameters }: Block): string[] {
  return name === 'each' ? ['this', '@index', '@key', '@first', '@last', ...parameters] : [];
}

/** How many times the block's body is rendered, and its scope each time. */
function iterationsOf(
  { name, expression, parameters }: Block,
  scope: Scope,
): { length: number; keys?: string[]; scopeAt: (iteration: number) => Scope } {
  if (name !== 'each')
    return { length: Number(holds(expression, scope) === (name === 'if')), scopeAt: () => scope };
  const items = evaluate(expression, scope) ?? [];
  if (!isContainer(items)) {
    const message = `#each needs a list, but ${quote(expression.source)} is ${kindOf(items)}.`;
    throw new LanguageError(message, expression.root.offset);
  }
  const keys = isObject(items) ? keysOf(items) : undefined;
  const values = isObject(items) ? Object.values(items) : items;
  const { length } = values;
  const [itemName = 'this', keyName = '@key'] = parameters;
  const scopeAt = (index: number): Scope => {
    const [key, item] = [keys?.[index] ?? index, values[index] ?? null];
    return {
      ...scope,
      this: item,
      '@index': index,
      '@key': key,
      '@first': index === 0,
      '@last': index === length - 1,
      [itemName]: item,
      [keyName]: key,
    };
  };
  return { length, keys, scopeAt };
}

function compile({ pieces, source: written }: Template): Skeleton {
  spend(pieces.length * WORK.compiling + written.length * WORK.item * 8);
  const slots: Skeleton['slots'] = [];
  const blocks: Block[] = [];
  const callFor = (tag: Tag): string => {
    switch (tag.kind) {
      case 'value':
        return `slot ${slots.push(tag) - 1}`;
      case 'open':
        return `#block ${blocks.push(tag.block) - 1}`;
      case 'else':
        return tag.block ? `else block ${blocks.push(tag.block) - 1}` : 'else';
      case 'close':
        return '/block';
      case 'comment':
        return '!';
    }
  };
  const source = pieces.map((piece) =>
    piece.kind === 'text'
      ? piece.text.replace(NOT_PLAIN, (text) => `{{slot ${slots.push(text) - 1}}}`)
      : `{{${piece.trimsBefore ? '~' : ''}${callFor(piece)}${piece.trimsAfter ? '~' : ''}}}`,
  );
  // Loaded at first use: most templates have no blocks.
  const handlebars = createRequire(import.meta.url)('handlebars') as typeof Handlebars;
  const run = handlebars.compile<Scope>(source.join(''), {
    noEscape: true,
    knownHelpers: { slot: true, block: true },
    knownHelpersOnly: true,
  });
  return { run, slots, blocks };
}
