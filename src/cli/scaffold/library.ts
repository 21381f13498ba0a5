import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { loadCatalog } from '../../app/catalog.js';
import { loadToolSpecs } from '../../app/tools.js';
import { Findings } from '../../catalog/diagnostic.js';
import { findPolicies } from '../../catalog/files/discover.js';
import { allSteps, loadConfig, type Policy, type Skill } from '../../catalog/index.js';
import { toolsOf } from '../../catalog/needs.js';
import { shippedPath } from '../../catalog/shipped.js';
import { noSuch } from '../../catalog/suggest.js';
import { SkillrailError } from '../../core/errors.js';

export interface PolicyFile {
  /** The file's name, without its extension. */
  name: string;
  policies: Policy[];
}

/** The shipped skills and policies, and their dependencies. */
export class Library {
  private constructor(
    private readonly skills: Skill[],
    readonly policyFiles: PolicyFile[],
  ) {}

  /** Loads under the starter config, since a project's config may withhold some skills. */
  static async open(): Promise<Library> {
    const { config } = loadConfig(shippedPath('templates/skillrail.yml'), {});
    const tools = await loadToolSpecs(config);
    const { skills } = loadCatalog({ ...config, skills: [shippedPath('skills')] }, tools);
    const policyFiles = findPolicies(shippedPath('policies'), new Findings()).map((path) => ({
      name: basename(path, '.yaml'),
      policies: loadCatalog({ ...config, skills: [], policies: [path] }, tools).policies,
    }));
    return new Library(skills, policyFiles);
  }

  skill(name: string): Skill {
    const skill = this.skills.find((one) => one.name === name.replace(/^\//, ''));
    if (skill) return skill;
    const names = this.skills.map((one) => one.name);
    throw new SkillrailError('not_found', noSuch('shipped skill', name, names));
  }

  /** Adds the skills' follow-ups, transitively, except those that are `present`. */
  withFollowUps(skills: Skill[], present: string[]): Skill[] {
    const all = new Set(skills);
    for (const { followUps } of all) {
      for (const { skill } of followUps) if (!present.includes(skill)) all.add(this.skill(skill));
    }
    return [...all];
  }

  /** The policy files that name a tool which these skills use. */
  policiesFor(skills: Skill[]): PolicyFile[] {
    const used = skills.flatMap(toolsUsedBy);
    return this.policyFiles.filter(({ policies }) =>
      policies.some(({ appliesTo }) => appliesTo.some((tool) => used.includes(tool))),
    );
  }
}

/** Paths from the skills folder. `skill.yaml` is last, so a running bot never loads half a skill. */
export function filesOf(skill: Skill): string[] {
  const main = `${skill.name}/skill.yaml`;
  const layers = Object.keys(skill.source.files).filter((name) =>
    existsSync(shippedPath(`skills/${name}`)),
  );
  return [...layers, ...filesUnder(skill.name).filter((name) => name !== main), main];
}

/** The sample runbooks, for a skill that searches them. */
export function docsOf(skill: Skill): string[] {
  return toolsUsedBy(skill).includes('knowledge_search') ? filesUnder('_docs') : [];
}

function filesUnder(folder: string): string[] {
  const root = shippedPath('skills');
  return readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .map((name) => `${folder}/${name}`)
    .filter((name) => statSync(join(root, name)).isFile());
}

function toolsUsedBy(skill: Skill): string[] {
  return allSteps(skill).flatMap(toolsOf);
}
