// Block Kit's shapes and length limits, as JSON Schema. Like Slack, they allow no unknown field.
import type { SchemaObject as Schema } from 'ajv';

type Fields = Record<string, Schema>;

const flag: Schema = { type: 'boolean' };
const string = (maxLength?: number): Schema => ({ type: 'string', minLength: 1, maxLength });
const integer = (minimum: number, maximum?: number): Schema => ({
  type: 'integer',
  minimum,
  maximum,
});
const matching = (pattern: string): Schema => ({ type: 'string', pattern });
const list = (items: Schema, maxItems?: number, minItems = 1): Schema => ({
  type: 'array',
  items,
  minItems,
  maxItems,
});
const ref = (name: string): Schema => ({ $ref: `#/$defs/${name}` });

function object(required: Fields, optional: Fields = {}): Schema {
  return {
    type: 'object',
    properties: { ...required, ...optional },
    required: Object.keys(required),
    additionalProperties: false,
  };
}

function typed(type: string, required: Fields, optional: Fields = {}): Schema {
  return object({ type: { const: type }, ...required }, optional);
}

function oneOf(...variants: Schema[]): Schema {
  return {
    type: 'object',
    discriminator: { propertyName: 'type' },
    required: ['type'],
    oneOf: variants,
  };
}

function needsEither(schema: Schema, ...names: string[]): Schema {
  return { ...schema, anyOf: names.map((name) => ({ required: [name] })) };
}

const plain = (max: number): Schema => typed('plain_text', { text: string(max) }, { emoji: flag });
const mrkdwn = (max: number): Schema => typed('mrkdwn', { text: string(max) }, { verbatim: flag });
const text = (max: number): Schema => oneOf(plain(max), mrkdwn(max));
const style: Schema = { enum: ['primary', 'danger'] };
const url: Schema = { ...string(3000), pattern: '^[a-zA-Z][a-zA-Z0-9+.-]*:' };
const decimal = matching('^-?\\d+(\\.\\d+)?$');

const confirm = object(
  { text: text(300) },
  { title: plain(100), confirm: plain(30), deny: plain(30), style },
);
const menuOption = object({ text: plain(75), value: string(75) }, { description: plain(75), url });
const richOption = object({ text: text(75), value: string(75) }, { description: text(75) });
const imageSource = { image_url: url, slack_file: object({}, { id: string(), url }) };
const image = needsEither(
  typed('image', { alt_text: string(2000) }, imageSource),
  'image_url',
  'slack_file',
);

function control(type: string, required: Fields, optional: Fields): Schema {
  return typed(type, required, { action_id: string(255), confirm: ref('confirm'), ...optional });
}

function field(type: string, optional: Fields, required: Fields = {}): Schema {
  return control(type, required, {
    placeholder: ref('placeholder'),
    focus_on_load: flag,
    ...optional,
  });
}

const menu = {
  options: list(ref('menuOption'), 100),
  option_groups: list(object({ label: plain(75), options: list(ref('menuOption'), 100) }), 100),
};
const multi = { max_selected_items: integer(1) };
const conversations = { filter: { type: 'object' }, default_to_current_conversation: flag };
const typing = {
  dispatch_action_config: { type: 'object' },
  initial_value: { type: 'string', maxLength: 3000 },
};

const pickers = [
  needsEither(
    field('static_select', { ...menu, initial_option: ref('menuOption') }),
    'options',
    'option_groups',
  ),
  field('users_select', { initial_user: string() }),
  field('channels_select', { initial_channel: string(), response_url_enabled: flag }),
  field('conversations_select', {
    ...conversations,
    initial_conversation: string(),
    response_url_enabled: flag,
  }),
  field('datepicker', { initial_date: matching('^\\d{4}-\\d\\d-\\d\\d$') }),
  field('timepicker', { initial_time: matching('^\\d\\d:\\d\\d$'), timezone: string() }),
  control(
    'radio_buttons',
    { options: list(ref('richOption'), 10) },
    { initial_option: ref('richOption'), focus_on_load: flag },
  ),
  control(
    'checkboxes',
    { options: list(ref('richOption'), 10) },
    { initial_options: list(ref('richOption'), 10), focus_on_load: flag },
  ),
];
const multiPickers = [
  needsEither(
    field('multi_static_select', { ...menu, ...multi, initial_options: list(ref('menuOption')) }),
    'options',
    'option_groups',
  ),
  field('multi_users_select', { ...multi, initial_users: list(string(), undefined, 0) }),
  field('multi_channels_select', { ...multi, initial_channels: list(string(), undefined, 0) }),
  field('multi_conversations_select', {
    ...multi,
    ...conversations,
    initial_conversations: list(string(), undefined, 0),
  }),
];
const textFields = [
  field('plain_text_input', {
    ...typing,
    multiline: flag,
    min_length: integer(0, 3000),
    max_length: integer(1, 3000),
  }),
  field(
    'number_input',
    { ...typing, initial_value: decimal, min_value: decimal, max_value: decimal },
    { is_decimal_allowed: flag },
  ),
  field('email_text_input', typing),
  field('url_text_input', typing),
];
const buttons = [
  control(
    'button',
    { text: plain(75) },
    { value: string(2000), url, style, accessibility_label: string(75) },
  ),
  control('overflow', { options: list(ref('menuOption'), 5) }, {}),
];

const styled = { style: { type: 'object' } };
const inlines = list(
  oneOf(
    typed('text', { text: string() }, styled),
    typed('link', { url }, { ...styled, text: string(), unsafe: flag }),
    typed('emoji', { name: string() }, { ...styled, unicode: string(), skin_tone: integer(1, 6) }),
    typed('user', { user_id: string() }, styled),
    typed('usergroup', { usergroup_id: string() }, styled),
    typed('channel', { channel_id: string() }, styled),
    typed('broadcast', { range: { enum: ['here', 'channel', 'everyone'] } }, styled),
    typed(
      'date',
      { timestamp: integer(0), format: string() },
      { ...styled, url, fallback: string() },
    ),
  ),
  undefined,
  0,
);
const border = { border: integer(0, 1) };
const richSection = typed('rich_text_section', { elements: ref('inlines') });

function block(type: string, required: Fields, optional: Fields = {}): Schema {
  return typed(type, required, { block_id: string(255), ...optional });
}

const richText = block('rich_text', {
  elements: list(
    oneOf(
      richSection,
      typed('rich_text_quote', { elements: ref('inlines') }, border),
      typed(
        'rich_text_preformatted',
        { elements: ref('inlines') },
        { ...border, language: string() },
      ),
      typed(
        'rich_text_list',
        { style: { enum: ['bullet', 'ordered'] }, elements: list(richSection) },
        { ...border, indent: integer(0, 8), offset: integer(0) },
      ),
    ),
  ),
});
const cell = oneOf(
  typed('raw_text', { text: string() }),
  typed('raw_number', { value: { type: 'number' }, text: string() }),
  richText,
);

const anyBlock = oneOf(
  needsEither(
    block(
      'section',
      {},
      {
        text: text(3000),
        fields: list(text(2000), 10),
        expand: flag,
        accessory: oneOf(image, ...buttons, ...pickers, ...multiPickers),
      },
    ),
    'text',
    'fields',
  ),
  block('header', { text: plain(150) }),
  block('divider', {}),
  block('context', { elements: list(oneOf(plain(3000), mrkdwn(3000), image), 10) }),
  block('actions', { elements: list(oneOf(...buttons, ...pickers), 25) }),
  needsEither(
    block('image', { alt_text: string(2000) }, { ...imageSource, title: plain(2000) }),
    'image_url',
    'slack_file',
  ),
  block(
    'input',
    { label: plain(2000), element: oneOf(...textFields, ...pickers, ...multiPickers) },
    { hint: plain(2000), optional: flag, dispatch_action: flag },
  ),
  block('markdown', { text: string() }),
  block('table', { rows: list(list(cell, 20), 100) }, { column_settings: list({}, 20, 0) }),
  richText,
);

export const blocksSchema: Schema = {
  ...list(anyBlock, undefined, 0),
  $defs: { confirm, menuOption, richOption, inlines, placeholder: plain(150) },
};

const viewFields = {
  callback_id: { type: 'string', maxLength: 255 },
  private_metadata: { type: 'string', maxLength: 3000 },
  external_id: string(255),
};

/** A view without its blocks, which `blocksSchema` covers. */
export const viewSchema = oneOf(
  typed('home', { blocks: {} }, viewFields),
  typed(
    'modal',
    { blocks: {}, title: plain(24) },
    {
      ...viewFields,
      submit: plain(24),
      close: plain(24),
      clear_on_close: flag,
      notify_on_close: flag,
      submit_disabled: flag,
    },
  ),
);
