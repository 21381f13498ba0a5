import { mustBeGiven, type Input, type Skill } from '../../catalog/skill.js';

export const ROOT_COMMAND = '/skillrail';

const placeholders: Record<Input['type'], string> = {
  string: 'text',
  text: 'text',
  integer: 'number',
  number: 'number',
  boolean: 'yes|no',
  date: 'YYYY-MM-DD',
  user: '@person',
  channel: '#channel',
  list: 'a,b',
};

const MOST_LISTED_OPTIONS = 5;

/** `region=eu|us [limit=number]`: what may follow a skill's command. */
export function usageHint(skill: Skill): string {
  return skill.inputs
    .map((input) => {
      const pair = `${input.name}=${placeholderOf(input)}`;
      return mustBeGiven(input) ? pair : `[${pair}]`;
    })
    .join(' ');
}

function placeholderOf({ type, options, allowOther }: Input): string {
  if (!options || options.length > MOST_LISTED_OPTIONS) return placeholders[type];
  const values = options.map(({ value }) =>
    /\s/.test(String(value)) ? `"${String(value)}"` : value,
  );
  return [...values, ...(allowOther ? ['…'] : [])].join(type === 'list' ? ',' : '|');
}
