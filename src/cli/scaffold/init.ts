import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join, sep } from 'node:path';
import { sampleFiles, writeSampleData } from '../../authoring/playground/sample-data.js';
import { DiagnosticsError, type Catalog, type Config, type Skill } from '../../catalog/index.js';
import type { SchemaName } from '../../catalog/schemas/published/index.js';
import { shippedPacks } from '../../catalog/shipped.js';
import { noSuch } from '../../catalog/suggest.js';
import { SkillrailError } from '../../core/errors.js';
import { zonedDate } from '../../core/time.js';
import { listOf } from '../../core/wording.js';
import type { Project } from '../../terminal/project.js';
import { catalogOf } from '../catalog.js';
import { folderFor } from './destinations.js';
import { docsOf, filesOf, Library, type PolicyFile } from './library.js';
import { setUpNotes } from './notes.js';
import { readShipped, type ProjectFiles } from './project-files.js';

export const STARTER_SKILL = 'weekly-sales-report';

/** These suit any skill, and only restrict. Other policies are added with the skills that use them. */
const STARTER_POLICIES = [
  'bulk-delete',
  'model-budget',
  'production-writes',
  'rate-limit',
  'sensitive-data',
];

export interface Wanted {
  skills: string[];
  packs: string[];
}

/** Creates the project if need be, and adds skills and packs. `notes` are the user's to-do list. */
export async function init(
  files: ProjectFiles,
  readProject: () => Project,
  wanted: Wanted,
): Promise<{ isNew: boolean; notes: string[] }> {
  const library = await Library.open();
  const isNew = !existsSync(files.configFile);
  const named = wanted.skills.map((name) => library.skill(name));
  const packs = [...new Set(wanted.packs.map(packNamed))];
  const ofPacks = packs
    .flatMap((pack) => shippedPacks.get(pack) ?? [])
    .map((name) => library.skill(name));

  if (isNew) addConfig(files, packs);
  const readConfig = (): Config => readProject().config;
  const before = await catalogWithValidPolicies(readProject).catch((error: unknown) => {
    // A leftover config would make the next try skip the starter policies.
    if (isNew) rmSync(files.configFile);
    throw error;
  });
  const config = readConfig();

  const starter = isNew ? [library.skill(STARTER_SKILL)] : [];
  const skills = library.withFollowUps([...starter, ...named], [...before.skillNames.values()]);
  const own = ownSkillNames(config, before);
  const absent = skills.filter(({ name }) => !own.includes(name));
  const policyFiles = new Set([
    ...library.policyFiles.filter(({ name }) => isNew && STARTER_POLICIES.includes(name)),
    ...library.policiesFor([...absent, ...ofPacks]),
  ]);

  const skillsFolder = absent.length > 0 ? folderFor('skills', files, readConfig) : '';
  const notes = [...policyFiles]
    .filter(({ policies }) => !policies.every((one) => hasPolicy(before, one.name)))
    .flatMap((file) => addPolicies(files, folderFor('policies', files, readConfig), file, before));
  for (const skill of absent) addSkill(files, skillsFolder, skill);
  addBasics(files, config);

  const unlisted = packs.filter((pack) => !config.packs.some(({ name }) => name === pack));
  if (unlisted.length > 0) {
    notes.push(`List ${listOf(unlisted)} under "skills" in the config, beside your own folder.`);
  }
  const after = readProject();
  const added = [...skills, ...ofPacks].map(({ name }) => name);
  notes.push(...setUpNotes(after.config, await catalogOf(after), added), ...ignoreNotes(files));
  return { isNew, notes };
}

async function catalogWithValidPolicies(readProject: () => Project): Promise<Catalog> {
  const catalog = await catalogOf(readProject());
  // Broken policies hide their names, and adding a duplicate name would stop the bot.
  if (catalog.policiesBroken) throw new DiagnosticsError(catalog.diagnostics);
  return catalog;
}

function packNamed(typed: string): string {
  const name = typed.includes('/') ? typed : `skillrail/${typed}`;
  if (shippedPacks.has(name)) return name;
  throw new SkillrailError('not_found', noSuch('shipped pack', name, shippedPacks.keys()));
}

function addConfig(files: ProjectFiles, packs: string[]): void {
  const listed = packs.map((pack) => `  - ${pack}\n`).join('');
  const text = readShipped('templates/skillrail.yml').replace('  - ./skills\n', `$&${listed}`);
  // The config marks a project as created, so it is written after the steps that may fail.
  for (const folder of ['skills', 'policies']) files.addFolder(join(files.folder, folder));
  files.add(files.configFile, text, 'config');
}

/** Adds the files that every project has and a fresh clone may lack. */
function addBasics(files: ProjectFiles, config: Config): void {
  const templates = { '.env.template': '.env.template', '.gitignore': 'templates/gitignore' };
  for (const [name, template] of Object.entries(templates)) {
    const path = join(files.folder, name);
    if (!existsSync(path)) files.add(path, readShipped(template));
  }
  files.provideSchemas();
  for (const path of sampleFiles(config).filter((file) => !existsSync(file))) {
    writeSampleData(path, zonedDate(Date.now(), config.timezone));
    files.created.push(path);
  }
}

function ownSkillNames({ skills: folders }: Config, { skillNames }: Catalog): string[] {
  return [...skillNames]
    .filter(([file]) => folders.some((folder) => file.startsWith(folder + sep)))
    .map(([, name]) => name);
}

function hasPolicy({ policies }: Catalog, name: string): boolean {
  return policies.some((policy) => policy.name === name);
}

/** Returns a note instead of copying a file that would clash with the project's policies. */
function addPolicies(
  files: ProjectFiles,
  folder: string,
  { name, policies }: PolicyFile,
  project: Catalog,
): string[] {
  const lacking = policies.map((one) => one.name).filter((one) => !hasPolicy(project, one));
  if (lacking.length < policies.length || existsSync(join(folder, `${name}.yaml`))) {
    return [
      `Copy ${listOf(lacking)} from Skillrail's policies/${name}.yaml by hand: the whole file would clash with one of yours.`,
    ];
  }
  files.add(join(folder, `${name}.tests.yaml`), readShipped(`policies/${name}.tests.yaml`));
  files.add(join(folder, `${name}.yaml`), readShipped(`policies/${name}.yaml`), 'policy');
  return [];
}

function addSkill(files: ProjectFiles, folder: string, skill: Skill): void {
  const docs = existsSync(join(folder, '_docs')) ? [] : docsOf(skill);
  for (const name of [...docs, ...filesOf(skill)])
    files.add(join(folder, name), readShipped(`skills/${name}`), schemaOf(name));
}

function schemaOf(name: string): SchemaName | undefined {
  if (name.endsWith('/skill.yaml')) return 'skill';
  return /^_agents\/.*\.yaml$/.test(name) ? 'agent' : undefined;
}

function ignoreNotes({ folder }: ProjectFiles): string[] {
  const lines = readFileSync(join(folder, '.gitignore'), 'utf8').split('\n');
  const ignored = lines.map((line) => line.trim().replace(/^\/|[/*]+$/g, ''));
  const lacking = ['.env', 'data'].filter((name) => !ignored.includes(name));
  if (lacking.length === 0) return [];
  return [`Add ${listOf(lacking)} to .gitignore, to keep tokens and the audit trail out of git.`];
}
