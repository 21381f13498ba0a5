import type { App, ViewStateValue, ViewSubmitAction } from '@slack/bolt';
import { InputError } from '../../catalog/inputs/check.js';
import { splitList } from '../../catalog/inputs/value.js';
import type { Input, Skill } from '../../catalog/skill.js';
import type { Json, JsonObject } from '../../core/json.js';
import { isBlank } from '../../core/text.js';
import {
  FIELD_ACTION,
  FORM_CALLBACK,
  formView,
  noticeView,
  optionKey,
  otherBlockId,
  type FormOrigin,
} from '../views/form.js';
import { clip } from '../views/text.js';
import { publishHome } from './home.js';
import { actorOf, wordsFor, type ListenerContext } from './interaction.js';
import { skillNamed } from './launch.js';
import { answerSubmission } from './modal.js';

type Fields = Record<string, Record<string, ViewStateValue>>;

export function listenForForms(app: App, context: ListenerContext): void {
  const { service, log } = context;
  app.view<ViewSubmitAction>(FORM_CALLBACK, async ({ view, body, ack }) => {
    const { skill: name, channel } = JSON.parse(view.private_metadata) as FormOrigin;
    const skill = skillNamed(context, name);
    const inputs = skill ? readForm(skill, view.state.values) : {};
    const starting = service.runs.start({
      skill: name,
      inputs,
      actor: actorOf(body.user.id),
      dedupeKey: `slack:${view.id}`,
      conversation: { channel },
    });
    // The form is shown again with what was entered, so that nothing has to be typed twice.
    const refusal = (error: unknown): ReturnType<typeof formView> =>
      skill
        ? formView(skill, channel, inputs, wordsFor(error, log))
        : noticeView(name, wordsFor(error, log));

    await answerSubmission(context, starting, {
      viewId: view.id,
      title: name,
      ack,
      done: 'Started.',
      refusal,
      fieldErrors: (error) => skill && fieldErrors(error, skill, view.state.values),
    });
    // Only a form that was opened in App Home reports to a user id.
    if (channel === body.user.id) await publishHome(context, actorOf(channel));
  });
}

function readForm(skill: Skill, fields: Fields): JsonObject {
  return Object.fromEntries(
    skill.inputs.flatMap((input): [string, Json][] => {
      const picked = readField(input, fields[input.name]?.[FIELD_ACTION]);
      const other = readOther(input, fields);
      const value =
        input.type === 'list' && typeof other === 'string'
          ? [picked ?? [], splitList(input, other)].flat()
          : (other ?? picked);
      return value === undefined ? [] : [[input.name, value]];
    }),
  );
}

function readOther(input: Input, fields: Fields): Json | undefined {
  return readField(input, fields[otherBlockId(input)]?.[FIELD_ACTION]);
}

function readField(input: Input, field: ViewStateValue | undefined): Json | undefined {
  if (!field) return undefined;
  const valueOf = ({ value }: { value: string }): Json =>
    input.options?.find((choice) => optionKey(choice) === value)?.value ?? value;
  if (field.type === 'checkboxes') return Boolean(field.selected_options?.length);
  if (field.selected_options) return field.selected_options.map(valueOf);
  if (field.selected_option) return valueOf(field.selected_option);
  const text =
    field.value ?? field.selected_date ?? field.selected_user ?? field.selected_conversation;
  return text && !isBlank(text) ? text : undefined;
}

/** Undefined if a problem has no field, as when the skill gained an input after the form opened. */
function fieldErrors(
  error: unknown,
  skill: Skill,
  fields: Fields,
): Record<string, string> | undefined {
  if (!(error instanceof InputError)) return undefined;
  const errors: Record<string, string> = {};
  for (const problem of error.problems) {
    const input = skill.inputs.find(({ name }) => name === problem.input);
    if (!input || !fields[input.name]) return undefined;
    const block = readOther(input, fields) === undefined ? input.name : otherBlockId(input);
    errors[block] = clip(problem.message, 300);
  }
  return errors;
}
