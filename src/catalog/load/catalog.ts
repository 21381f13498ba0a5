import { dirname, relative } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { SyntaxCheck } from '../../core/syntax.js';
import { checkFollowUp } from '../compile/follow-ups.js';
import { compilePolicies } from '../compile/policies.js';
import { checkSnippets } from '../compile/snippets.js';
import type { Vocabulary } from '../compile/vocabulary.js';
import type { Pack } from '../config.js';
import { Findings, isError, type Diagnostic } from '../diagnostic.js';
import { findAllSkills, findPolicies } from '../files/discover.js';
import type { Policy } from '../policy.js';
import type { Skill, SkillSource } from '../skill.js';
import { SourceFile } from '../source-file.js';
import { readBrokenSkill, type BrokenSkill } from './broken-skill.js';
import { CompileCache, type Compilation } from './compile-cache.js';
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

interface ReadSkill extends Compilation {
  name: string;
  path: string;
  pack?: Pack;
}

type OfSkills = 'skills' | 'withheld' | 'skillNames' | 'broken' | 'lastGood';
type LoadedSkills = Pick<Catalog, OfSkills | 'diagnostics'>;
type LoadedPolicies = Omit<Catalog, OfSkills>;

/** For listing skills or reading policies: the syntax of code and SQL is not checked. */
export function loadCatalog(vocabulary: Vocabulary): Catalog {
  const ofFolders = new Findings();
  return toCatalog(vocabulary, [...readSkills(vocabulary, ofFolders)], ofFolders);
}

/** For running or validating skills. One with a syntax error in its code or SQL is withheld. */
export async function loadCheckedCatalog(
  vocabulary: Vocabulary,
  check: SyntaxCheck,
): Promise<Catalog> {
  const ofFolders = new Findings();
  const read: ReadSkill[] = [];
  let checking = Promise.resolve();
  for (const skill of readSkills(vocabulary, ofFolders)) {
    read.push(skill);
    checking = checking.then(() => checkSnippets(skill.compiled?.snippets ?? [], check));
    // The checker's process works while the next skill compiles, and a running bot still answers.
    await nextTurn();
  }
  await checking;
  return toCatalog(vocabulary, read, ofFolders);
}

function toCatalog(vocabulary: Vocabulary, read: ReadSkill[], ofFolders: Findings): Catalog {
  const policies = loadPolicies(vocabulary);
  const skills = sortSkills(vocabulary, withoutReplaced(read), policies);
  const diagnostics = [...ofFolders.list(), ...skills.diagnostics, ...policies.diagnostics];
  return { ...skills, ...policies, diagnostics };
}

function* readSkills(vocabulary: Vocabulary, ofFolders: Findings): Generator<ReadSkill> {
  const { config } = vocabulary;
  const locations = findAllSkills(config, ofFolders).filter(
    ({ file }) => !config.policies.includes(file),
  );
  const cache = CompileCache.for(vocabulary);
  cache.keepOnly(locations);
  for (const location of locations) {
    const { compiled, findings } = cache.compile(location);
    const { pack, file: path } = location;
    if (compiled && pack) checkPackSkill(compiled, pack);
    yield { name: compiled?.skill.name || location.name, path, pack, compiled, findings };
  }
}

/** Sorts the skills into those that load and those that are withheld. */
function sortSkills(
  vocabulary: Vocabulary,
  loaded: ReadSkill[],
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
    diagnostics: loaded.flatMap(({ findings }) => findings.list()),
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
