// Block Kit's inputs and pickers, as native form controls.
import type { Option } from '@slack/types';
import type { BlockElement, Entry } from '../stand-in/protocol.js';
import { h, uniqueId, type Child } from './dom.js';
import { textObject } from './mrkdwn.js';
import { nameOf, snapshot } from './session.js';

interface Choice {
  value: string;
  label: Child;
  description?: Child;
}

const INPUT_TYPES: Partial<Record<BlockElement['type'], string>> = {
  plain_text_input: 'text',
  // The browser's own number field drops letters, so a wrong entry would pass for an empty one.
  number_input: 'text',
  email_text_input: 'email',
  url_text_input: 'url',
  datepicker: 'date',
  timepicker: 'time',
};

export function field(element: BlockElement, label?: string): HTMLElement {
  const placeholder = 'placeholder' in element ? element.placeholder?.text : undefined;
  const control = emptyControl(element, placeholder);
  control.classList.add('control');
  control.ariaLabel = label ?? placeholder ?? 'More options';
  write(control, initialEntry(element));
  return control;
}

export function read(control: Element): Entry {
  if (control instanceof HTMLFieldSetElement) {
    return [...control.querySelectorAll<HTMLInputElement>('input:checked')].map((box) => box.value);
  }
  const { value, validity } = control as HTMLInputElement;
  // A date or time that is half typed has no value, but the field is not empty.
  return validity.badInput ? 'incomplete' : value;
}

export function write(control: Element, entry: Entry): void {
  const values = [entry ?? []].flat().map(String);
  if (control instanceof HTMLFieldSetElement) {
    for (const box of control.querySelectorAll('input')) box.checked = values.includes(box.value);
  } else {
    (control as HTMLInputElement).value = values[0] ?? '';
  }
}

function emptyControl(element: BlockElement, placeholder: string | undefined): HTMLElement {
  if (element.type === 'plain_text_input' && element.multiline)
    return h('textarea', { rows: 4, placeholder });
  const type = INPUT_TYPES[element.type];
  if (type) return h('input', { type, placeholder, autocomplete: 'off' });
  const choices = choicesOf(element);
  if (element.type === 'radio_buttons') return group('radio', 'choices', choices);
  if (element.type === 'checkboxes') return group('checkbox', 'choices', choices);
  if (element.type.startsWith('multi_')) return group('checkbox', 'chips', choices);
  return h(
    'select',
    {},
    h('option', { value: '' }, element.type === 'overflow' ? '⋯' : (placeholder ?? 'Select…')),
    choices.map(({ value, label }) => h('option', { value }, label)),
  );
}

function group(type: 'radio' | 'checkbox', look: string, choices: Choice[]): HTMLElement {
  const name = uniqueId();
  return h(
    'fieldset',
    { class: look },
    choices.map(({ value, label, description }) =>
      h(
        'label',
        {},
        h('input', { type, name, value }),
        h('span', {}, label, description && h('small', {}, description)),
      ),
    ),
  );
}

function choicesOf(element: BlockElement): Choice[] {
  if (element.type.endsWith('users_select')) {
    return snapshot.users
      .filter((user) => !user.deactivated)
      .map(({ id }) => ({ value: id, label: nameOf(id) }));
  }
  if (/(channels|conversations)_select$/.test(element.type)) {
    return snapshot.conversations
      .filter(
        ({ kind }) =>
          kind === 'public' || (kind === 'private' && element.type.includes('conversations')),
      )
      .map(({ id, name }) => ({ value: id, label: `#${name}` }));
  }
  const groups = 'option_groups' in element ? (element.option_groups ?? []) : [];
  const options: Option[] =
    ('options' in element && element.options) || groups.flatMap((each) => each.options);
  return options.map(({ value = '', text, description }) => ({
    value,
    label: textObject(text),
    description: textObject(description),
  }));
}

/** Reads the element's one `initial_…` field, whose name depends on its type. */
function initialEntry(element: BlockElement): Entry {
  const [, initial] = Object.entries(element).find(([name]) => name.startsWith('initial_')) ?? [];
  const items = [(initial ?? []) as string | Option | (string | Option)[]].flat();
  return items.map((item) => (typeof item === 'string' ? item : (item.value ?? '')));
}
