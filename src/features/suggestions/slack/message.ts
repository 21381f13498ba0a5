import type { Button, KnownBlock, RichTextElement } from '@slack/types';
import type { Input } from '../../../catalog/skill.js';
import type { Json, JsonObject } from '../../../core/json.js';
import { textOrJson } from '../../../core/json-text.js';
import { count } from '../../../core/wording.js';
import { withoutCards } from '../../../slack/card-numbers.js';
import { reveal } from '../../../slack/views/exact.js';
import { menuAnswer } from '../../../slack/views/menu.js';
import {
  button,
  buttons,
  message,
  oneLine,
  paragraph,
  smallPrint,
  span,
  type Message,
} from '../../../slack/views/text.js';
import { MAX_QUESTION_LENGTH, type Suggestion, type Suggestions } from '../suggest.js';

export interface Asker {
  user: string;
  /** The thread in which a started run reports. */
  thread?: string;
}

/** A button's value. It holds the inputs, so that what runs is what was shown. */
export interface Offered extends Asker {
  question: string;
  skill: string;
  inputs: JsonObject;
}

/** Slack allows 2,000 characters in a button's value, and the other fields need the rest. */
const MAX_INPUTS_LENGTH = 1800;

export function suggestionsMessage(suggestions: Suggestions, asker: Asker): Message {
  const { id, best, offered, wantsHelp, withoutModel, isCut } = suggestions;
  if (wantsHelp || offered.length === 0) return menuAnswer(offered);
  const notes = [
    withoutModel && `No model was used, only text search: ${withoutModel}.`,
    isCut && `Only the first ${count(MAX_QUESTION_LENGTH, 'character')} were read.`,
  ].filter(Boolean);
  const footer = notes.length > 0 ? [smallPrint(notes.join(' '))] : [];
  if (best.length === 0) {
    const menu = menuAnswer(offered, 'No skill that you may run matches that.');
    return { ...menu, blocks: [...menu.blocks, ...footer] };
  }
  const lead = `${count(best.length, 'skill')} may fit. Nothing starts until you click.`;
  return message(lead, [
    paragraph(span(lead)),
    ...best.map(fitToButton).flatMap((suggestion): KnownBlock[] => {
      const { skill, inputs, foundBy } = suggestion;
      const isOdd = foundBy === 'search' && !withoutModel;
      return [
        paragraph(...summary(suggestion)),
        ...(isOdd ? [smallPrint('Found by text search, without a model.')] : []),
        buttons(...choices(suggestion, { ...asker, question: id, skill: skill.name, inputs })),
      ];
    }),
    ...footer,
  ]);
}

/** An input that is too long to carry is left for the form. */
function fitToButton(suggestion: Suggestion): Suggestion {
  let inputs: JsonObject = {};
  const missing = [...suggestion.missing];
  for (const [name, value] of Object.entries(suggestion.inputs)) {
    const more = { ...inputs, [name]: value };
    if (JSON.stringify(more).length <= MAX_INPUTS_LENGTH) inputs = more;
    else missing.push(name);
  }
  return { ...suggestion, inputs, missing };
}

function summary({ skill, inputs, missing }: Suggestion): RichTextElement[] {
  const values = new Map(Object.entries(withoutCards(inputs)));
  return [
    span(`/${skill.name}`, { bold: true }),
    span(`\n${oneLine(skill.description, 200)}`),
    ...skill.inputs.flatMap((input) => {
      const value = values.get(input.name);
      const label = span(`\n${oneLine(input.label, 60)}: `);
      if (value !== undefined) return [label, span(shown(input, value), { code: true })];
      return missing.includes(input.name) ? [label, span('to fill in', { italic: true })] : [];
    }),
  ];
}

function shown({ options }: Input, value: Json): string {
  const items = [value].flat().map((item) => {
    const label = options?.find((option) => option.value === item)?.label;
    return label ?? textOrJson(item);
  });
  // A line break would let one value pass for another input.
  return reveal(items.join(', ')).replaceAll('\n', '↵') || 'none';
}

function choices({ skill, missing }: Suggestion, offered: Offered): Button[] {
  const value = JSON.stringify(offered);
  if (missing.length > 0) return [button(`Fill in /${skill.name}`, 'edit_suggestion', value)];
  return [
    { ...button(`Run /${skill.name}`, 'run_suggestion', value), style: 'primary' },
    ...(skill.inputs.length > 0 ? [button('Change inputs', 'edit_suggestion', value)] : []),
  ];
}
