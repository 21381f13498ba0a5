import {
  derivedText,
  type Contract,
  type SkillContext,
  type Written,
} from '../../catalog/compile/index.js';
import { readDoc, warnOfWriteInstructions } from '../../catalog/files/docs.js';
import type { SourceFile } from '../../catalog/source-file.js';
import { readMarkdown } from '../../catalog/yaml/front-matter.js';

const SHARED_NAME = /^[\p{L}\p{N}][\p{L}\p{N}_-]*$/u;

/** Opens the file that a contract's or an agent's name stands for. */
export function openShared(
  name: Written,
  pathOf: (name: string) => string,
  { open }: SkillContext,
): SourceFile | undefined {
  if (SHARED_NAME.test(name.text)) return open(derivedText(name, pathOf(name.text)));
  name.error(`Write just the name here, as in "house-style" for ${pathOf('house-style')}.`);
  return undefined;
}

/** Loads each contract once, in order. Only its text is used: a header grants nothing. */
export function loadContracts(names: Written[], context: SkillContext): Contract[] {
  const distinct = new Map(names.map((name) => [name.text, name]));
  return [...distinct.values()].flatMap((name) => {
    const file = openShared(name, (folder) => `_contracts/${folder}/SKILL.md`, context);
    if (!file) return [];
    const { header, body } = readMarkdown(file, context.vocabulary.config.limits);
    if (!header?.at('name') || !header.at('description'))
      file.error('A contract starts with its "name" and "description", between two lines of ---.');
    header
      ?.at('allowed-tools')
      ?.warnAtKey('"allowed-tools" grants nothing here. Tools come from a skill and its agents.');
    warnOfWriteInstructions(file, context.vocabulary.tools);
    return { name: name.text, text: body };
  });
}

/** A doc's text, as a model is to see it. */
export function loadDoc(name: Written, context: SkillContext): string {
  const file = context.open(name);
  if (!file) return '';
  warnOfWriteInstructions(file, context.vocabulary.tools);
  return readDoc(name.text, file, context.vocabulary.config.limits).doc.text;
}
