import { randomBytes } from 'node:crypto';
import type { HomeView, KnownBlock, ModalView, Option } from '@slack/types';
import { Ajv, type ErrorObject } from 'ajv';
import { sha256 } from '../../../core/hash.js';
import { blocksSchema, viewSchema } from './block-schemas.js';
import { controlsOf, initialOptionsOf, optionsOf } from './controls.js';
import { refuse } from './refusal.js';
import { textOf } from './text.js';

type Surface = 'message' | 'modal' | 'home';
type ViewDefinition = (ModalView | HomeView) & { blocks: KnownBlock[] };

const MAX_BLOCKS = { message: 50, modal: 100, home: 100 };
const UNSUPPORTED = { message: [], modal: ['markdown', 'table'], home: ['markdown'] };
const MAX_MARKDOWN = 12_000;
const MAX_TABLE_TEXT = 10_000;
/** Undocumented: the size at which messages with a markdown block are reported to fail. */
const MAX_TEXT_WITH_MARKDOWN = 13_000;
/** Undocumented too: a message with 11,341 characters of rich text was reported refused. */
const MAX_RICH_TEXT = 11_000;

const ajv = new Ajv({
  discriminator: true,
  strict: false,
  inlineRefs: false,
  code: { optimize: false },
});

/** Validates blocks as Slack does, and generates missing ids. Throws a `Refusal` if invalid. */
export function acceptBlocks(
  candidate: unknown,
  surface: Surface,
  error = surface === 'message' ? 'invalid_blocks' : 'invalid_arguments',
): KnownBlock[] {
  if (!ajv.validate<KnownBlock[]>(blocksSchema, candidate))
    refuse(error, ...describe('/blocks', ajv.errors));
  const blocks = withIds(candidate);
  const problems = [...layoutProblems(blocks, surface), ...controlProblems(blocks)];
  if (problems.length > 0) refuse(error, ...problems);
  if (textLength(blocks, 'markdown') > 0 && textLength(blocks) > MAX_TEXT_WITH_MARKDOWN) {
    refuse('msg_blocks_too_long');
  }
  if (surface === 'message' && textLength(blocks, 'rich_text') > MAX_RICH_TEXT)
    refuse('msg_blocks_too_long');
  return blocks;
}

export function acceptView<Type extends 'modal' | 'home'>(
  candidate: unknown,
  type: Type,
): ViewDefinition & { type: Type } {
  if (!ajv.validate<ViewDefinition>(viewSchema, candidate)) {
    refuse('invalid_arguments', ...describe('/view', ajv.errors));
  }
  if (candidate.type !== type) refuse('invalid_arguments', `the view's type must be "${type}"`);
  const blocks = acceptBlocks(candidate.blocks, type);
  if (
    candidate.type === 'modal' &&
    !candidate.submit &&
    blocks.some((block) => block.type === 'input')
  ) {
    refuse('invalid_arguments', 'a modal with input blocks must define submit');
  }
  return Object.assign(candidate, { type, blocks });
}

/**
 * An unchanged block gets the same id again, so that a click survives a redraw. An input never
 * does, since Slack keeps typed values only under ids that the app chose.
 */
function withIds(given: KnownBlock[]): KnownBlock[] {
  const newId = (): string => randomBytes(4).toString('base64url');
  const texts = given.map((block) => JSON.stringify(block));
  const stableId = (at: number): string => {
    const duplicates = texts.slice(0, at).filter((text) => text === texts[at]).length;
    return sha256(`${duplicates}${texts[at]}`).slice(0, 8);
  };
  const blocks = given.map((block, at) => {
    const own = block.type === 'markdown' ? undefined : block.block_id;
    return { ...block, block_id: own ?? (block.type === 'input' ? newId() : stableId(at)) };
  });
  for (const { element, actionId } of controlsOf(blocks)) {
    Object.assign(element, { action_id: actionId || newId() });
  }
  return blocks;
}

function* layoutProblems(blocks: KnownBlock[], surface: Surface): Generator<string> {
  if (blocks.length > MAX_BLOCKS[surface])
    yield `no more than ${MAX_BLOCKS[surface]} blocks are allowed`;
  for (const type of UNSUPPORTED[surface]) {
    if (blocks.some((block) => block.type === type))
      yield `a ${surface} cannot hold a ${type} block`;
  }
  for (const id of repeated(blocks.map((block) => block.block_id)))
    yield `block_id "${id}" is used twice`;
  if (textLength(blocks, 'markdown') > MAX_MARKDOWN)
    yield `markdown blocks hold more than ${MAX_MARKDOWN} characters in all`;
  const tables = blocks.filter((block) => block.type === 'table');
  if (tables.length > 1) yield 'only_one_table_allowed';
  if (textLength(tables) > MAX_TABLE_TEXT)
    yield `a table holds more than ${MAX_TABLE_TEXT} characters`;
}

function* controlProblems(blocks: KnownBlock[]): Generator<string> {
  for (const block of blocks) {
    const controls = controlsOf([block]);
    for (const id of repeated(controls.map((control) => control.actionId))) {
      yield `action_id "${id}" is used twice in one block`;
    }
    for (const control of controls) {
      const options = optionsOf(control);
      for (const initial of initialOptionsOf(control)) {
        if (!options.some((option) => isSameOption(option, initial))) {
          yield `initial option "${initial.value}" is not exactly one of the options`;
        }
      }
    }
  }
}

function isSameOption(a: Option, b: Option): boolean {
  return (
    a.value === b.value &&
    a.text.text === b.text.text &&
    a.description?.text === b.description?.text
  );
}

function textLength(blocks: KnownBlock[], type?: KnownBlock['type']): number {
  return blocks
    .filter((block) => !type || block.type === type)
    .reduce((sum, block) => sum + Array.from(textOf({ blocks: [block] })).length, 0);
}

function repeated<T>(items: T[]): T[] {
  return items.filter((item, index) => items.indexOf(item) !== index);
}

function describe(root: string, errors: ErrorObject[] | null | undefined): string[] {
  return (errors ?? []).map(({ message, instancePath, params }) => {
    const { additionalProperty, tagValue } = params as Record<string, string | undefined>;
    const problem = additionalProperty
      ? `invalid additional property: ${additionalProperty}`
      : tagValue
        ? `unsupported type: ${tagValue}`
        : message;
    return `${problem} [json-pointer:${root}${instancePath}]`;
  });
}
