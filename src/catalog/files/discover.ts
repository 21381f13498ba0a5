import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf } from '../../core/errors.js';
import type { Config, Pack } from '../config.js';
import type { Findings } from '../diagnostic.js';

export interface SkillLocation {
  file: string;
  folder: string;
  root: string;
  /** The name of its file or folder, used when the file is too broken to give one. */
  name: string;
  pack?: Pack;
}

export const YAML = /\.ya?ml$/i;
export const TESTS = /(^|\.)tests\.ya?ml$/i;

export function findAllSkills({ skills, packs }: Config, findings: Findings): SkillLocation[] {
  return [
    ...skills.flatMap((root) => findSkills(root, findings)),
    ...packs.flatMap((pack) => findPackSkills(pack, findings)),
  ];
}

export function findPackSkills(pack: Pack, findings: Findings): SkillLocation[] {
  return findSkills(pack.folder, findings)
    .filter(({ name }) => pack.only?.includes(name) ?? true)
    .map((location) => ({ ...location, pack }));
}

function findSkills(root: string, findings: Findings): SkillLocation[] {
  return entriesOf(root, findings).flatMap((path) => {
    const name = basename(path).replace(YAML, '');
    const files = isFolder(path)
      ? entriesOf(path, findings).filter((file) => /^skill\.ya?ml$/i.test(basename(file)))
      : [path].filter((file) => YAML.test(file));
    return files.map((file) => ({ file, folder: dirname(file), root, name }));
  });
}

/** Searches subfolders too, since a policy that was silently skipped would not be enforced. */
export function findPolicies(path: string, findings: Findings): string[] {
  if (!isFolder(path)) return [path];
  return entriesOf(path, findings)
    .filter((entry) => YAML.test(entry) || isFolder(entry))
    .flatMap((entry) => findPolicies(entry, findings));
}

function entriesOf(folder: string, findings: Findings): string[] {
  try {
    return publicEntries(folder).filter((path) => !isTests(path));
  } catch (error) {
    const fix = 'Check the path and its permissions.';
    findings.addForFile(folder, `This folder cannot be read (${messageOf(error)}). ${fix}`);
    return [];
  }
}

/** In order, without shared folders such as `_docs`, and hidden files. */
export function publicEntries(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => !/^[_.]/.test(name))
    .sort()
    .map((name) => join(folder, name));
}

export function isTests(path: string): boolean {
  return TESTS.test(basename(path));
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}
