// Tables of YAML keys, from the published schemas.
import { readFileSync } from 'node:fs';
import { code, plainText, table } from './markdown.js';

const read = (name) =>
  JSON.parse(readFileSync(new URL(`../../schemas/${name}.json`, import.meta.url), 'utf8'));

const skill = read('skill');
const { step, stage } = skill.definitions;
const roots = { config: read('config'), policy: read('policy'), agent: read('agent'), skill, step };

/**
 * Every key under a path such as `config.limits`. A key that has a table of its own, by `links`,
 * is only linked. Any other is expanded here, so a new key cannot go undocumented.
 */
export function keyTable(path, links) {
  const [root, ...keys] = path.split('.');
  const schema = keys.reduce(
    (parent, key) => keysOf(parent).find(({ name }) => name === key)?.schema,
    roots[root],
  );
  if (!schema) throw new Error(`No schema has "${path}". Correct the name after "generated:".`);
  return table(['Key', 'Meaning'], rowsOf(schema, path, links));
}

/** The keys of each action that is not a tool. Actions that share a key share its row. */
export function actionTable() {
  const kinds = step.allOf
    .map(({ if: { properties }, then }) => ({ action: properties.action.const, schema: then }))
    .filter(({ schema }) => schema.type === 'object');
  const rows = new Map();
  for (const { action, schema } of [...kinds, { action: 'parallel', schema: stage.then }]) {
    const common = action === 'parallel' ? [] : Object.keys(step.properties);
    const own = Object.entries(schema.properties).filter(([name]) => !common.includes(name));
    for (const cells of rowsOf({ ...schema, properties: Object.fromEntries(own) })) {
      const id = cells.join();
      rows.set(id, { cells, actions: [...(rows.get(id)?.actions ?? []), code(action)] });
    }
  }
  const labelled = [...rows.values()].map(({ actions, cells }) => [actions.join(', '), ...cells]);
  return table(
    ['Action', 'Key', 'Meaning'],
    labelled.map(([label, ...cells], at) => [
      label === labelled[at - 1]?.[0] ? '' : label,
      ...cells,
    ]),
  );
}

function rowsOf(parent, path = '', links = new Map(), prefix = '') {
  return keysOf(parent).flatMap(({ name, schema, required }) => {
    // Every connector has this key, which repeats its other settings.
    if (name === 'environments' && path.startsWith('config.connectors')) return [];
    const link = links.get(`${path}.${name}`);
    const key = code(prefix + name);
    const row = [link ? `[${key}](${link})` : key, meaningOf(schema, required)];
    return link ? [row] : [row, ...rowsOf(schema, `${path}.${name}`, links, `${prefix}${name}.`)];
  });
}

/** A map's keys, whether the schema is that map, a list of them, or a map of them by name. */
function keysOf(schema) {
  if (typeof schema !== 'object') return [];
  const { properties = {}, required = [], items, additionalProperties } = schema;
  const own = Object.entries(properties).map(([name, value]) => ({
    name,
    schema: value,
    required: required.includes(name),
  }));
  return own.length > 0 ? own : [items, additionalProperties].flatMap(keysOf);
}

function meaningOf({ description, enum: values, anyOf }, required) {
  const choices = values ?? anyOf?.[0].enum;
  return [
    required && 'Required.',
    plainText(description),
    choices && `One of ${choices.map(code).join(', ')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
