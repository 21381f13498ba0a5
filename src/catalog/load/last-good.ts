import { sep } from 'node:path';
import type { Vocabulary } from '../compile/vocabulary.js';
import type { Config, Pack } from '../config.js';
import { DiagnosticsError, isError } from '../diagnostic.js';
import { allSteps, type Skill, type SkillSource } from '../skill.js';
import type { BrokenSkill } from './broken-skill.js';
import type { Catalog } from './catalog.js';
import { compilePinned } from './pinned.js';

/** What was known of the skills before: from the last reload, or from the state. */
export type KnownSkills = Pick<Catalog, 'skillNames' | 'lastGood'>;

/** Puts the last good version in place of each skill that has errors. */
export function withLastGoodSkills(
  found: Catalog,
  known: KnownSkills,
  vocabulary: Vocabulary,
): Catalog {
  const { config } = vocabulary;
  const loaded = withUnreadSkills(found, known);
  const skills = [...loaded.skills];
  const skillNames = new Map(loaded.skillNames);
  const lastGood = new Map(loaded.lastGood);
  const broken = loaded.broken.map((one) => {
    const source = lastGoodOf(one, known, config);
    if (!source || skills.some(({ name }) => name === source.name)) return one;
    // The source is kept even if it no longer compiles, since the config may be what is broken.
    lastGood.set(one.file, source);
    skillNames.set(one.file, source.name);
    const kept = recompile(source, vocabulary);
    if (kept && isAllowed(kept, packOf(one.file, config))) skills.push(kept);
    // The edit may have broken the name itself.
    return { ...one, name: source.name };
  });
  const withheld = broken
    .flatMap(({ file }) => skillNames.get(file) ?? [])
    .filter((name) => !skills.some((skill) => skill.name === name));
  const order = [...skillNames.values()];
  skills.sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
  return { ...loaded, skills, skillNames, lastGood, broken, withheld: [...new Set(withheld)] };
}

/** Finds a last good version by file, or by name if it moved within its pack or the project. */
function lastGoodOf(
  { file, name }: BrokenSkill,
  { lastGood }: KnownSkills,
  config: Config,
): SkillSource | undefined {
  const moved = [...lastGood].find(
    ([path, source]) => source.name === name && packOf(path, config) === packOf(file, config),
  );
  return lastGood.get(file) ?? moved?.[1];
}

/** Treats the skills of an unreadable folder, as during an npm install, as broken and not removed. */
function withUnreadSkills(loaded: Catalog, known: KnownSkills): Catalog {
  const errors = loaded.diagnostics.filter(isError);
  const unread = [...known.skillNames].flatMap(([file, name]): BrokenSkill[] => {
    const error = errors.find((folder) => file.startsWith(folder.file + sep));
    return error ? [{ file, name, errors: [error], triggers: [], triggersUnknown: true }] : [];
  });
  // A pack's skill must not return while the project's skill of that name is unreadable.
  const isFree = ({ name }: { name: string }): boolean => !unread.some((one) => one.name === name);
  return {
    ...loaded,
    skills: loaded.skills.filter(isFree),
    lastGood: new Map([...loaded.lastGood].filter(([, source]) => isFree(source))),
    broken: [...loaded.broken, ...unread],
    skillNames: new Map([
      ...loaded.skillNames,
      ...unread.map(({ file, name }) => [file, name] as const),
    ]),
  };
}

function recompile(source: SkillSource, vocabulary: Vocabulary): Skill | undefined {
  try {
    return compilePinned(source, vocabulary, 'throw');
  } catch (error) {
    if (error instanceof DiagnosticsError) return undefined;
    throw error;
  }
}

function packOf(file: string, { packs }: Config): Pack | undefined {
  return packs.find(({ folder }) => file.startsWith(folder + sep));
}

/** An old version must not keep the scripts that the config has since taken from its pack. */
function isAllowed(skill: Skill, pack: Pack | undefined): boolean {
  return !pack || pack.scripts || !allSteps(skill).some(({ traits }) => traits.unsandboxed);
}
