import { dirname, relative } from 'node:path';
import type { SyntaxCheck } from '../../core/syntax.js';
import { checkFollowUp } from '../compile/follow-ups.js';
import { compilePolicies } from '../compile/policies.js';
import { compileSkill, type CompiledSkill } from '../compile/skill.js';
import { checkSnippets } from '../compile/snippets.js';
import type { Vocabulary } from '../compile/vocabulary.js';
import { Findings, isError, type Diagnostic } from '../diagnostic.js';
import { findAllSkills, findPolicies } from '../files/discover.js';
import { filesOnDisk } from '../files/skill-files.js';
import type { Policy } from '../policy.js';
import type { Skill, SkillSource } from '../skill.js';
import { SourceFile } from '../source-file.js';
import { readBrokenSkill, type BrokenSkill } from './broken-skill.js';
import { checkPackSkill, withoutReplaced } from './packs.js';
import { warnOfUncoveredWrites } from './write-coverage.js';

export interface Catalog {
  skills: Skill[];
  /** The names of the skills that have errors, and no last good version in their place. */
  withheld: string[];
  /** The name of the skill in each file, withheld or not. */
  skillNames: Map<string, string>;
  /** Every skill that has errors, withheld or not. */
  broken: BrokenSkill[];
  /** The latest version with no errors that is known of each file. */
  lastGood: Map<string, SkillSource>;
  /** Empty when `policiesBroken`, and then nothing may run under this catalog. */
  policies: Policy[];
  policiesBroken: boolean;
  /** Each policy file's text, by its path from the config's folder. */
  policySources: Record<string, string>;
  diagnostics: Diagnostic[];
}

interface ReadSkills {
  skills: { name: string; path: string; compiled: CompiledSkill | undefined; findings: Findings }[];
  ofFolders: Findings;
}

type OfSkills = 'skills' | 'withheld' | 'skillNames' | 'broken' | 'lastGood';
type LoadedSkills = Pick<Catalog, OfSkills | 'diagnostics'>;
type LoadedPolicies = Omit<Catalog, OfSkills>;

/** For listing skills or reading policies: the syntax of code and SQL is not checked. */
export function loadCatalog(vocabulary: Vocabulary): Catalog {
  return toCatalog(vocabulary, readSkills(vocabulary));
}

/** For running or validating skills. One with a syntax error in its code or SQL is withheld. */
export async function loadCheckedCatalog(
  vocabulary: Vocabulary,
  check: SyntaxCheck,
): Promise<Catalog> {
  const read = readSkills(vocabulary);
  await checkSnippets(
    read.skills.flatMap(({ compiled }) => compiled?.snippets ?? []),
    check,
  );
  return toCatalog(vocabulary, read);
}

function toCatalog(vocabulary: Vocabulary, read: ReadSkills): Catalog {
  const policies = loadPolicies(vocabulary);
  const skills = sortSkills(vocabulary, read, policies);
  return { ...skills, ...policies, diagnostics: [...skills.diagnostics, ...policies.diagnostics] };
}

function readSkills(vocabulary: Vocabulary): ReadSkills {
  const { limits } = vocabulary.config;
  const ofFolders = new Findings();
  const found = findAllSkills(vocabulary.config, ofFolders)
    .filter(({ file }) => !vocabulary.config.policies.includes(file))
    .map((location) => {
      const findings = new Findings();
      const file = SourceFile.read(location.file, limits.skill_bytes, findings);
      const open = filesOnDisk({ ...location, maxBytes: limits.skill_bytes }, findings);
      const compiled = file && compileSkill(file, open, vocabulary);
      const { pack, file: path } = location;
      if (compiled && pack) checkPackSkill(compiled, pack);
      return { name: compiled?.skill.name || location.name, path, pack, compiled, findings };
    });
  return { skills: withoutReplaced(found), ofFolders };
}

/** Sorts the skills into those that load and those that are withheld. */
function sortSkills(
  vocabulary: Vocabulary,
  { skills: loaded, ofFolders }: ReadSkills,
  { policies, policiesBroken }: LoadedPolicies,
): LoadedSkills {
  for (const { compiled, findings } of loaded)
    if (compiled && !findings.hasErrors && !policiesBroken)
      warnOfUncoveredWrites(compiled, policies, vocabulary);

  // Two skills with one name are both withheld, since either one's permissions may be meant.
  for (const skill of loaded) {
    const twin = loaded.find((other) => other !== skill && other.name === skill.name);
    if (!twin) continue;
    skill.compiled?.nameNode?.error(
      `Duplicate skill name "${skill.name}": ${twin.path} has it too. Rename one.`,
    );
  }
  const broken = loaded.filter(({ findings }) => findings.hasErrors);
  const good = loaded.flatMap(({ path, compiled, findings }) =>
    compiled && !findings.hasErrors ? { path, skill: compiled.skill } : [],
  );
  const skills = good.map(({ skill }) => skill);
  for (const node of loaded.flatMap(({ compiled }) => compiled?.followUpNodes ?? []))
    checkFollowUp(node, skills);
  return {
    skills,
    withheld: [...new Set(broken.map(({ name }) => name))],
    skillNames: new Map(loaded.map(({ path, name }) => [path, name])),
    broken: broken.flatMap(({ path: file, name, findings }) => {
      const [first, ...rest] = findings.list().filter(isError);
      return first ? readBrokenSkill({ file, name, errors: [first, ...rest] }, vocabulary) : [];
    }),
    lastGood: new Map(good.map(({ path, skill }) => [path, skill.source])),
    diagnostics: [...ofFolders.list(), ...loaded.flatMap(({ findings }) => findings.list())],
  };
}

function loadPolicies(vocabulary: Vocabulary): LoadedPolicies {
  const { config } = vocabulary;
  const findings = new Findings();
  const paths = new Set(config.policies.flatMap((path) => findPolicies(path, findings)));
  const files = [...paths].flatMap(
    (path) => SourceFile.read(path, config.limits.skill_bytes, findings) ?? [],
  );
  const policies = compilePolicies(files, vocabulary);
  return {
    policies: findings.hasErrors ? [] : policies,
    policiesBroken: findings.hasErrors,
    policySources: Object.fromEntries(
      files.map(({ path, text }) => [relative(dirname(config.file), path), text]),
    ),
    diagnostics: findings.list(),
  };
}
