import type {
  InputBlock,
  KnownBlock,
  ModalView,
  PlainTextOption,
  StaticSelect,
} from '@slack/types';
import { findOption, readScalar, splitList } from '../../catalog/inputs/value.js';
import { describeNeeds } from '../../catalog/needs.js';
import { mustBeGiven, type Input, type Skill } from '../../catalog/skill.js';
import { SkillrailError } from '../../core/errors.js';
import { sha256 } from '../../core/hash.js';
import type { Json, JsonObject } from '../../core/json.js';
import { clip, isChannelId, isUserId, modalView, paragraph, plain, span } from './text.js';
import { ROOT_COMMAND } from './usage.js';

export const FORM_CALLBACK = 'skill_form';
export const FIELD_ACTION = 'value';

/** Kept in the form, because a submission does not say which channel it was opened from. */
export interface FormOrigin {
  skill: string;
  channel: string;
}

type Choice = NonNullable<Input['options']>[number];
type Element = InputBlock['element'];

const MOST_BLOCKS = 100;
const MOST_OPTIONS = 100;
const LONGEST_VALUE = 3000;

export function formView(
  skill: Skill,
  channel: string,
  given: JsonObject = {},
  problem?: string,
): ModalView {
  const needs = describeNeeds(skill);
  const blocks: KnownBlock[] = [
    paragraph(span(clip(problem ? `⚠️ ${problem}` : skill.description, 2000))),
    ...(needs ? [paragraph(span(clip(`⚠️ ${needs}`, 2000)))] : []),
    ...skill.inputs.flatMap((input) => fields(input, given[input.name] ?? input.default)),
  ];
  if (blocks.length > MOST_BLOCKS) {
    throw new SkillrailError('invalid_input', `${skill.name} has more inputs than a form holds.`, {
      fix: `Type them instead: ${ROOT_COMMAND} run ${skill.name} name=value.`,
    });
  }
  return {
    type: 'modal',
    callback_id: FORM_CALLBACK,
    private_metadata: JSON.stringify({ skill: skill.name, channel } satisfies FormOrigin),
    title: plain(skill.name, 24),
    submit: plain('Run', 24),
    close: plain('Cancel', 24),
    blocks,
  };
}

export function noticeView(title: string, text: string): ModalView {
  return modalView(title, [paragraph(span(clip(text, 3000)))]);
}

/** The id of the block for typing a value that `allow_other` permits. */
export function otherBlockId(input: Input): string {
  return `${input.name}:other`;
}

/** Slack allows an option's value 1 to 75 characters. */
export function optionKey({ value }: Choice): string {
  const text = String(value);
  return text.length > 0 && text.length <= 75 ? text : sha256(text);
}

function fields(input: Input, initial: Json | undefined): InputBlock[] {
  const field = (id: string, label: string, element: Element, optional: boolean): InputBlock => ({
    type: 'input',
    block_id: id,
    label: plain(label, 2000),
    element: { ...element, action_id: FIELD_ACTION },
    optional,
    ...(input.description && id === input.name && { hint: plain(input.description, 2000) }),
  });
  const optional = !mustBeGiven(input);
  const { options = [] } = input;
  if (options.length === 0 || options.length > MOST_OPTIONS ** 2) {
    // An unticked box is an answer too.
    const isOptional = optional || input.type === 'boolean';
    return [field(input.name, input.label, picker(input, initial), isOptional)];
  }
  const wanted = itemsOf(input, initial);
  const picked = wanted.map((text) => findOption(input, text));
  const chosen = options.filter((choice) => picked.includes(choice));
  const menu = select(input, options, chosen);
  if (!input.allowOther) return [field(input.name, input.label, menu, optional)];
  const others = wanted.filter((_, index) => !picked[index]);
  // A number field may drop bad input and so run the default. A text field reaches our check.
  const isNumeric = input.type === 'integer' || input.type === 'number';
  const other = picker(
    isNumeric ? { ...input, type: 'string' } : input,
    input.type === 'list' ? others : others[0],
  );
  return [
    field(input.name, input.label, menu, true),
    field(otherBlockId(input), input.type === 'list' ? 'And others' : 'Or another', other, true),
  ];
}

function itemsOf(input: Input, value: Json | undefined): string[] {
  if (value === undefined || value === null) return [];
  if (input.type === 'list' && typeof value === 'string') return splitList(input, value);
  return [value].flat().map((item) => (typeof item === 'string' ? item : JSON.stringify(item)));
}

/** A select's options, in groups when there are more than one list may hold. */
export function menuOf(choices: Choice[]): Pick<StaticSelect, 'options' | 'option_groups'> {
  const groups = Array.from({ length: Math.ceil(choices.length / MOST_OPTIONS) }, (_, index) => {
    const start = index * MOST_OPTIONS;
    const options = choices.slice(start, start + MOST_OPTIONS).map(option);
    return { label: plain(`${start + 1} to ${start + options.length}`, 75), options };
  });
  return groups.length > 1 ? { option_groups: groups } : { options: choices.map(option) };
}

function option(choice: Choice): PlainTextOption {
  return { text: plain(choice.label, 75), value: optionKey(choice) };
}

function select(input: Input, choices: Choice[], chosen: Choice[]): Element {
  const menu = menuOf(choices);
  const [first] = chosen;
  return input.type === 'list'
    ? {
        type: 'multi_static_select',
        ...menu,
        ...(first && { initial_options: chosen.map(option) }),
      }
    : { type: 'static_select', ...menu, ...(first && { initial_option: option(first) }) };
}

/** Omits an initial value that does not fit, since Slack would refuse the whole form. */
function picker(input: Input, initial: Json | undefined): Element {
  const typed = itemsOf(input, initial).join(', ');
  const reading = readScalar(input.type, typed);
  const text = 'value' in reading ? String(reading.value) : '';
  switch (input.type) {
    case 'integer':
    case 'number': {
      const isDecimal = input.type === 'number';
      const fits = (isDecimal ? /^-?\d+(\.\d+)?$/ : /^-?\d+$/).test(text);
      return {
        type: 'number_input',
        is_decimal_allowed: isDecimal,
        ...(fits && { initial_value: text }),
      };
    }
    case 'boolean': {
      const yes = { text: plain('Yes', 75), value: 'true' };
      const isTicked = text === 'true';
      return { type: 'checkboxes', options: [yes], ...(isTicked && { initial_options: [yes] }) };
    }
    case 'date':
      return { type: 'datepicker', ...(text && { initial_date: text }) };
    case 'user':
      return { type: 'users_select', ...(isUserId(text) && { initial_user: text }) };
    case 'channel':
      return {
        type: 'conversations_select',
        filter: { include: ['public', 'private'] },
        ...(isChannelId(text) && { initial_conversation: text }),
      };
    default:
      return {
        type: 'plain_text_input',
        multiline: input.type === 'text',
        ...(input.type === 'list' && { placeholder: plain('Separate items with commas', 150) }),
        ...(text && text.length <= LONGEST_VALUE && { initial_value: text }),
      };
  }
}
