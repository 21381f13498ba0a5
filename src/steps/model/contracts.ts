import { readDoc } from '../../catalog/files/docs.js';
import { readMarkdown } from '../../catalog/yaml/front-matter.js';
import type { Contract } from '../../catalog/skill.js';
import type { SourceFile, Written } from '../../catalog/source-file.js';
import { pinnedTo } from '../../catalog/files/skill-files.js';
import type { SkillContext } from '../../catalog/compile/step-context.js';
import type { Vocabulary } from '../../catalog/compile/vocabulary.js';

const LAYER_NAME = /^[\p{L}\p{N}][\p{L}\p{N}_-]*$/u;
const ORDER = /\b(run|call|use|invoke|execute|trigger)\b|(실행|호출|사용)(하|해|할)/i;
const PROHIBITION = /\b(never|not|cannot|no|without)\b|n['’]t\b|하지 ?(마|말|않)|금지/i;

/** Opens the file that a contract's or an agent's name stands for. */
export function openLayer(
  name: Written,
  pathOf: (name: string) => string,
  { open }: SkillContext,
): SourceFile | undefined {
  if (LAYER_NAME.test(name.text)) return open(pinnedTo(name, pathOf(name.text)));
  name.error(`Write just the name here, as in "house-style" for ${pathOf('house-style')}.`);
  return undefined;
}

/** Each once, in the order named. Only their text is taken: nothing in a header grants anything. */
export function loadContracts(names: Written[], context: SkillContext): Contract[] {
  const distinct = new Map(names.map((name) => [name.text, name]));
  return [...distinct.values()].flatMap((name) => {
    const file = openLayer(name, (folder) => `_contracts/${folder}/SKILL.md`, context);
    if (!file) return [];
    const { header, body } = readMarkdown(file, context.vocabulary.config.limits);
    if (!header?.at('name') || !header.at('description'))
      file.error('A contract starts with its "name" and "description", between two lines of ---.');
    header
      ?.at('allowed-tools')
      ?.warnAtKey('"allowed-tools" grants nothing here. Tools come from a skill and its agents.');
    warnOfOrdersToWrite(file, context.vocabulary);
    return { name: name.text, text: body };
  });
}

/** A doc's text, as a model is to see it. */
export function loadDoc(name: Written, context: SkillContext): string {
  const file = context.open(name);
  if (!file) return '';
  warnOfOrdersToWrite(file, context.vocabulary);
  return readDoc(name.text, file, context.vocabulary.config.limits).doc.text;
}

/** No model could obey such an order, so whoever wrote it expects something that will not happen. */
export function warnOfOrdersToWrite(file: SourceFile, { tools }: Vocabulary): void {
  for (const { 0: sentence, index: start } of file.text.matchAll(/[^.!?\n]+/g)) {
    if (!ORDER.test(sentence) || PROHIBITION.test(sentence)) continue;
    for (const { 0: word, index } of sentence.matchAll(/[\w-]+/g)) {
      if (tools.get(word)?.effect !== 'write') continue;
      file.warn(
        `This reads as an order to run ${word}, which writes. A contract or doc grants nothing: make the write a step of a skill.`,
        start + index,
      );
    }
  }
}
