import Sqlite from 'better-sqlite3';
import { Type, type Static, type TSchema, type TUnsafe } from 'typebox';
import { checkUnique } from '../../catalog/compile/names.js';
import type { Vocabulary } from '../../catalog/compile/vocabulary.js';
import { fields, oneOrMany, orEmpty, Text } from '../../catalog/schemas/parts.js';
import type { SourceFile } from '../../catalog/source-file.js';
import { conform } from '../../catalog/yaml/conform.js';
import type { YamlNode } from '../../catalog/yaml/node.js';
import { parseYaml } from '../../catalog/yaml/parse.js';
import { messageOf } from '../../core/errors.js';
import type { Identity } from '../../core/people.js';
import { parseIsoTime, zoneOffsetMs } from '../../core/time.js';
import { didYouMean } from '../../core/wording.js';

/** What skill cases and policy cases have in common. */
export interface Case {
  name: string;
  line: number;
  user: Identity;
  now: number;
  /** An empty SQLite database with the file's tables and views. */
  database: Buffer | undefined;
}

export const caseFields = {
  name: Text,
  user: fields({ roles: orEmpty(oneOrMany(Text)), id: Text, email: Text }),
  now: Text,
};

const CommonCase = fields(caseFields);

const DEFINITION = /^\s*create\s+(table|view)\s/i;

/** The cases are fit to run only if no error was reported on the file. */
export function readCases<S, Own>(
  file: SourceFile,
  vocabulary: Vocabulary,
  schema: TUnsafe<S>,
  readOwn: (node: YamlNode<S>) => Own,
): (Case & Own)[] {
  const parsed = parseYaml(file, vocabulary.config.limits);
  const tests = Type.Array<TSchema>(schema, { minItems: 1 });
  const root =
    parsed && conform(parsed, fields({ schema: oneOrMany(Text), tests }, ['tests']), 'A test file');
  const nodes = (root?.get('tests')?.items() ?? []) as YamlNode<Static<typeof CommonCase>>[];
  const definitions = root?.get('schema');
  const database = definitions && readDatabase(definitions.items());
  checkUnique(
    nodes.map((node) => node.get('name')),
    'test',
  );
  return nodes.map((node) => ({
    name: node.get('name')?.text ?? '',
    line: node.line,
    user: {
      id: node.get('user')?.get('id')?.text ?? 'UREQUESTER',
      email: node.get('user')?.get('email')?.text ?? 'requester@example.com',
      standing: 'member',
      roles: readRoles(node.get('user')?.get('roles'), vocabulary),
    },
    now: readNow(node.get('now'), vocabulary.config.timezone),
    database,
    ...readOwn(node as unknown as YamlNode<S>),
  }));
}

/** Returns the roles in the config's order, which decides `context.user.role`. */
export function readRoles(node: YamlNode<unknown> | undefined, { config }: Vocabulary): string[] {
  const known = config.roles.map(({ name }) => name);
  const written = node?.texts() ?? [];
  for (const role of node?.items() ?? []) {
    if (known.includes(role.text)) continue;
    const hint = didYouMean(role.text, known) ?? 'Add it under "roles" there.';
    role.warn(`The config has no role "${role.text}", so it is held only in this test. ${hint}`);
  }
  return [...new Set([...known.filter((role) => written.includes(role)), ...written])];
}

function readNow(node: YamlNode<unknown> | undefined, timezone: string): number {
  if (!node) return Date.now();
  const written = parseIsoTime(node.text);
  if (!written) {
    node.error('"now" must be a real date or time, such as 2026-03-31 or 2026-03-31T09:00.');
    return 0;
  }
  const { epochMs, hasOffset } = written;
  const inZoneAsAt = (instant: number): number => epochMs - zoneOffsetMs(instant, timezone);
  // The offset is looked up twice, as the clocks may change between the first guess and the answer.
  return hasOffset ? epochMs : inZoneAsAt(inZoneAsAt(epochMs));
}

function readDatabase(definitions: YamlNode<unknown>[]): Buffer {
  const database = new Sqlite(':memory:');
  const fix = 'Give a list, with one CREATE TABLE or CREATE VIEW an item, as SQLite reads them.';
  for (const definition of definitions) {
    try {
      // Other statements, such as ATTACH, could reach a real database.
      if (DEFINITION.test(definition.text)) database.prepare(definition.text).run();
      else definition.error(`This defines no table or view. ${fix}`);
    } catch (error) {
      definition.error(`This definition cannot be used (${messageOf(error)}). ${fix}`);
    }
  }
  const image = database.serialize();
  database.close();
  return image;
}
