import { createRequire } from 'node:module';
import type Handlebars from 'handlebars';
import { isObject, type Json } from '../core/json.js';
import { count } from '../core/wording.js';
import { LanguageError, quote } from './errors.js';
import { evaluate, holds } from './evaluate.js';
import type { Block, Tag, ValueTag } from './tags.js';
import type { Template } from './template.js';
import { kindOf, type Scope } from './values.js';

/** The author's text, or a `{{ }}` with the scope in force where it stands. */
export type Segment = string | { tag: ValueTag; scope: Scope };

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

export function expandBlocks(template: Template, scope: Scope): Segment[] {
  const skeleton = skeletons.get(template) ?? compile(template);
  skeletons.set(template, skeleton);
  const filled: Segment[] = [];
  let repeats = 0;
  const helpers = {
    slot(this: Scope, index: number): string {
      const slot = skeleton.slots[index] ?? '';
      filled.push(typeof slot === 'string' ? slot : { tag: slot, scope: this });
      return SLOT;
    },
    block(this: Scope, index: number, { fn, inverse }: Handlebars.HelperOptions): string {
      const block = skeleton.blocks[index] as Block;
      const turns = turnsOf(block, this);
      repeats += turns.length;
      if (repeats > MAX_REPEATS) {
        throw new LanguageError(
          `This template repeats its blocks more than ${count(MAX_REPEATS, 'time')}.`,
          block.expression.root.offset,
          'Shorten its lists with | take(n).',
        );
      }
      return turns.length > 0 ? turns.map((turn) => fn(turn)).join('') : inverse(this);
    },
  };
  const texts = skeleton.run(scope, { helpers }).split(SLOT);
  return texts.flatMap((text, index) => [text, filled[index] ?? '']);
}

/** The names that a block defines for its body. */
export function localsOf({ name, parameters }: Block): string[] {
  return name === 'each' ? ['this', '@index', '@key', '@first', '@last', ...parameters] : [];
}

/** One scope for each time that the block's body is rendered. */
function turnsOf({ name, expression, parameters }: Block, scope: Scope): Scope[] {
  if (name !== 'each') return holds(expression, scope) === (name === 'if') ? [scope] : [];
  const items = evaluate(expression, scope) ?? [];
  if (typeof items !== 'object') {
    const message = `#each needs a list, but ${quote(expression.source)} is ${kindOf(items)}.`;
    throw new LanguageError(message, expression.root.offset);
  }
  const entries: [Json, Json][] = isObject(items) ? Object.entries(items) : [...items.entries()];
  const [itemName = 'this', keyName = '@key'] = parameters;
  return entries.map(([key, item], index) => ({
    ...scope,
    this: item,
    '@index': index,
    '@key': key,
    '@first': index === 0,
    '@last': index === entries.length - 1,
    [itemName]: item,
    [keyName]: key,
  }));
}

function compile({ pieces }: Template): Skeleton {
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
