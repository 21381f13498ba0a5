import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Type } from 'typebox';
import { loadCatalog } from '../../src/app/catalog.js';
import { loadConfig } from '../../src/catalog/index.js';

const spec = (name, effect, input, output, rest = {}) => ({
  name,
  description: name,
  effect,
  input: Type.Object(input),
  output: Type.Object(output),
  main: Object.keys(output)[0],
  examples: [],
  ...rest,
});

const query = spec(
  'database_query',
  'read',
  { query: Type.String(), database: Type.Optional(Type.String()) },
  { rows: Type.Array(Type.Unknown()), row_count: Type.Integer() },
  { sqlArguments: ['query'] },
);
const post = spec(
  'post',
  'write',
  { channel: Type.String(), text: Type.String() },
  { id: Type.String() },
);
export const search = spec(
  'search',
  'read',
  {
    term: Type.String(),
    size: Type.Optional(Type.Integer({ minimum: 1, default: 10 })),
    order: Type.Optional(Type.Union([Type.Literal('newest'), Type.Literal('oldest')])),
    tags: Type.Optional(Type.Union([Type.String(), Type.Array(Type.String())])),
    range: Type.Optional(Type.Object({ days: Type.Integer() })),
  },
  { hits: Type.Array(Type.Unknown()), total: Type.Integer() },
);
const remove = spec('database_delete', 'write', { limit: Type.Integer() }, { n: Type.Integer() });
const announce = spec(
  'announce',
  'write',
  { to: Type.Optional(Type.String()) },
  { id: Type.String() },
  { destination: 'to' },
);
export const tools = [query, post, search, remove, announce];

const CONFIG = `
roles: { admin: [U1], sales: [U2] }
databases: { sales: { url: "sqlite:./sales.db" } }
models: { default: { provider: openai, model: a }, fast: { provider: openai, model: b } }
`;

const folders = [];
afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true })));

export function folderWith(files) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'skillrail-catalog-')));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function loadProject(files, extraConfig = '') {
  const folder = folderWith({ 'skillrail.yml': CONFIG + extraConfig, ...files });
  const { config } = loadConfig(join(folder, 'skillrail.yml'), {});
  return { folder, config, ...loadCatalog(config, tools) };
}

/** A skill that must load without errors. */
export function skillFrom(yaml, files = {}) {
  const { skills, diagnostics } = loadProject({ 'skills/demo/skill.yaml': yaml, ...files });
  expect(diagnostics.filter(({ severity }) => severity === 'error')).toEqual([]);
  return skills[0];
}

export function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
  throw new Error('Nothing was thrown.');
}

/**
 * Each ▸ in `marked` stands just before where an error must point, and each ▹ a warning.
 * `messages` are what they must say, in order. No other diagnostic may appear.
 */
export function expectMarked(diagnose, marked, messages) {
  const places = marked.split('\n').flatMap((text, index) =>
    [...text.matchAll(/[▸▹]/g)].map((mark, earlier) => ({
      line: index + 1,
      column: mark.index - earlier + 1,
      severity: mark[0] === '▸' ? 'error' : 'warning',
    })),
  );
  expect(places).toHaveLength(messages.length);
  const found = diagnose(marked.replace(/[▸▹]/g, ''));
  expect(
    found.map(({ line, column, severity, message }) => ({ line, column, severity, message })),
  ).toEqual(
    places.map((place, i) => ({ ...place, message: expect.stringContaining(messages[i]) })),
  );
}

export function expectSkillFaults(marked, messages, extraConfig = '') {
  const diagnose = (yaml) => loadProject({ 'skills/demo.yaml': yaml }, extraConfig).diagnostics;
  expectMarked(diagnose, marked, messages);
}
