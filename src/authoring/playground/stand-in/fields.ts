import type { Option } from '@slack/types';
import { SkillrailError } from '../../../core/errors.js';
import { listOf } from '../../../core/wording.js';
import { initialOptionsOf, optionsOf, type Control } from './controls.js';
import type { Entry } from './protocol.js';
import type { Workspace } from './workspace.js';

const MAX_TYPED = 3000;

/**
 * The noun in each picker's fields: `initial_user`, `selected_user`. A multi-select adds an `s`.
 */
const NOUNS: Record<string, string> = {
  static_select: 'option',
  radio_buttons: 'option',
  checkboxes: 'option',
  overflow: 'option',
  users_select: 'user',
  channels_select: 'channel',
  conversations_select: 'conversation',
  datepicker: 'date',
  timepicker: 'time',
};

/** A control's state in a payload. An untouched control (`undefined`) has its initial value. */
export function stateOf(control: Control, entry: Entry | undefined, workspace: Workspace): object {
  const { type } = control.element;
  const texts = textsOf(control, entry);
  const noun = nounOf(control);
  if (!noun) return { type, value: texts[0] ?? null };
  const picked = texts.map((text) => resolve(control, text, workspace));
  return takesSeveral(control)
    ? { type, [`selected_${noun}s`]: picked }
    : { type, [`selected_${noun}`]: picked[0] ?? null };
}

/** The error that Slack's own form would show, before anything is sent to the app. */
export function problemWith(control: Control, entry: Entry | undefined): string | undefined {
  const { block, element } = control;
  if (block.type !== 'input') return undefined;
  const texts = textsOf(control, entry);
  const [text] = texts;
  if (text === undefined)
    return block.optional ? undefined : 'Please complete this required field.';
  if ('max_selected_items' in element && texts.length > (element.max_selected_items ?? Infinity)) {
    return `Choose no more than ${element.max_selected_items}.`;
  }
  if (element.type === 'plain_text_input') {
    const { min_length = 0, max_length = MAX_TYPED } = element;
    if (text.length < min_length) return `Enter at least ${min_length} characters.`;
    if (text.length > max_length) return `Enter no more than ${max_length} characters.`;
  }
  if (element.type === 'number_input') {
    if (!/^-?\d*\.?\d+$/.test(text)) return 'Enter a number.';
    if (!element.is_decimal_allowed && text.includes('.')) return 'Enter a whole number.';
    if (Number(text) < Number(element.min_value)) return `Enter ${element.min_value} or more.`;
    if (Number(text) > Number(element.max_value)) return `Enter ${element.max_value} or less.`;
  }
  if (element.type === 'datepicker' && !/^\d{4}-\d\d-\d\d$/.test(text))
    return 'Enter a date as YYYY-MM-DD.';
  if (element.type === 'email_text_input' && !/^[^\s@]+@[^\s@]+$/.test(text))
    return 'Enter an email address.';
  if (element.type === 'url_text_input' && !URL.canParse(text)) return 'Enter a URL.';
  return undefined;
}

function nounOf({ element }: Control): string | undefined {
  return NOUNS[element.type.replace('multi_', '')];
}

function takesSeveral({ element }: Control): boolean {
  return element.type.startsWith('multi_') || element.type === 'checkboxes';
}

function textsOf(control: Control, entry: Entry | undefined): string[] {
  return [entry === undefined ? initialEntry(control) : entry]
    .flat()
    .map((item) => String(item ?? ''))
    .filter(Boolean);
}

function initialEntry(control: Control): Entry {
  const noun = nounOf(control) ?? 'value';
  if (noun === 'option') return initialOptionsOf(control).map((option) => option.value ?? '');
  const name = `initial_${noun}${takesSeveral(control) ? 's' : ''}`;
  return (Reflect.get(control.element, name) as Entry | undefined) ?? null;
}

function resolve(control: Control, text: string, workspace: Workspace): Option | string {
  const notOffered = (offered: string[]): never => {
    throw new SkillrailError(
      'not_found',
      `"${control.label}" does not offer "${text}". It offers ${listOf(offered)}.`,
    );
  };
  const { users, conversations } = workspace;
  switch (nounOf(control)) {
    case 'option': {
      const options = optionsOf(control);
      return (
        options.find((option) => option.value === text) ??
        options.find((option) => option.text.text === text) ??
        notOffered(options.map((option) => `"${option.text.text}"`))
      );
    }
    case 'user':
      return (
        users.find(({ id, name }) => [id, name, `@${name}`].includes(text))?.id ??
        notOffered(users.map(({ name }) => name))
      );
    case 'channel':
    case 'conversation':
      return (
        workspace.find(text)?.id ??
        notOffered(conversations.filter(({ kind }) => kind !== 'im').map(({ name }) => `#${name}`))
      );
    default:
      return text;
  }
}
