import { dirname, relative } from 'node:path';
import { readTriggersAlone } from '../compile/triggers.js';
import type { Vocabulary } from '../compile/vocabulary.js';
import type { Config } from '../config.js';
import { Findings, type Diagnostic } from '../diagnostic.js';
import { SourceFile } from '../source-file.js';
import type { Trigger } from '../trigger.js';

const NAME = /^name: *["']?([\w-]+)["']? *$/m;
/** Matches the `trigger` block, even if its key is misspelt. */
const TRIGGER_BLOCK = /^tr\w*g\w*:.*(\n([ \t#-].*)?$)*/gm;
const SIGNS_OF_A_TRIGGER = /trigger|webhook|slack_message|cron/i;

/** What is known of a skill whose file, or a file that it uses, has errors. */
export interface BrokenSkill {
  file: string;
  name: string;
  /** In reading order. */
  errors: [Diagnostic, ...Diagnostic[]];
  /** The triggers that could still be read. */
  triggers: Trigger[];
  /** Its triggers could not all be read, so any alert may be meant for it. */
  triggersUnknown: boolean;
}

/** Reads the name and the triggers apart from the rest, which need not even be YAML. */
export function readBrokenSkill(
  { file, name, errors }: Pick<BrokenSkill, 'file' | 'name' | 'errors'>,
  vocabulary: Vocabulary,
): BrokenSkill {
  const text = SourceFile.read(file, vocabulary.config.limits.skill_bytes, new Findings())?.text;
  if (text === undefined) return { file, name, errors, triggers: [], triggersUnknown: true };
  return { file, name: NAME.exec(text)?.[1] ?? name, errors, ...triggersIn(text, vocabulary) };
}

function triggersIn(
  text: string,
  vocabulary: Vocabulary,
): Pick<BrokenSkill, 'triggers' | 'triggersUnknown'> {
  const block = text.match(TRIGGER_BLOCK)?.join('\n');
  if (block === undefined) return { triggers: [], triggersUnknown: SIGNS_OF_A_TRIGGER.test(text) };
  const findings = new Findings();
  const triggers = readTriggersAlone(new SourceFile('', block, findings), vocabulary);
  // A line that lost its indentation ends the block early, and may be the start of a trigger.
  const isCutShort = /\b(type: *["']?(webhook|slack_message|schedule)|cron:)/.test(
    text.replace(TRIGGER_BLOCK, ''),
  );
  return { triggers, triggersUnknown: findings.hasErrors || isCutShort };
}

/** The broken skills that have no last good version. */
export function withheldSkills(catalog: {
  broken: BrokenSkill[];
  skills: { name: string }[];
}): BrokenSkill[] {
  return catalog.broken.filter(({ name }) => !catalog.skills.some((skill) => skill.name === name));
}

/** A path relative to the config's folder, so that it survives moving the project. */
export function projectPath({ file }: Config, path: string): string {
  return relative(dirname(file), path);
}

export function describeError(config: Config, { file, line, message }: Diagnostic): string {
  return `${projectPath(config, file)}:${line}: ${message}`;
}
