import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import type { Static } from 'typebox';
import type { Config, Pack } from '../config.js';
import { Findings } from '../diagnostic.js';
import type { Variables } from '../env/variables.js';
import { findPackSkills, isFolder } from '../files/discover.js';
import type { SkillSourcesSchema } from '../schemas/config.js';
import { shippedPacks, shippedPath } from '../shipped.js';
import type { Written } from '../source-file.js';
import { noSuch } from '../suggest.js';
import type { YamlNode } from '../yaml/node.js';

type SourcesNode = YamlNode<Static<typeof SkillSourcesSchema>>;
type EntryNode = ReturnType<SourcesNode['items']>[number];

/** With or without a scope, and perhaps with a folder inside the package. */
const PACKAGE_NAME = /^@?\w[\w.-]*(\/\w[\w.-]*)*$/;

/** The config's `skills`. A path that exists is the project's own folder, and any other name a pack. */
export function readSkillSources(
  node: SourcesNode | undefined,
  configFile: string,
  variables: Variables,
): Pick<Config, 'skills' | 'packs'> {
  const pathOf = (text: string): string => resolve(dirname(configFile), text);
  if (!node) return { skills: [pathOf('skills')].filter((path) => existsSync(path)), packs: [] };

  const folders = new Set<string>();
  const packs: Pack[] = [];
  for (const entry of node.items()) {
    const name = entry.isMap ? entry.get('pack') : entry;
    if (!name || !variables.ifSet(entry)) continue;
    const path = pathOf(name.text);
    if (existsSync(path) && !isFolder(path)) {
      name.error(`${path} is a file. Name the folder that holds the skills.`);
    } else if (existsSync(path) && !entry.isMap) {
      folders.add(path);
    } else if (packs.some((pack) => pack.name === name.text)) {
      name.error(`"${name.text}" is already listed. Keep only one.`);
    } else {
      const pack = locatePack(name, path, configFile);
      if (pack) packs.push(withChoices(pack, entry));
    }
  }
  return { skills: [...folders], packs };
}

function locatePack(written: Written, path: string, configFile: string): Pack | undefined {
  const name = written.text;
  const only = shippedPacks.get(name);
  if (only) return { name, folder: shippedPath('skills'), only, scripts: false };

  const isPackage = PACKAGE_NAME.test(name);
  const root = [path, ...(isPackage ? installPlaces(name, configFile) : [])].find(isFolder);
  if (name.split('/')[0] === 'skillrail' && root !== path) {
    written.error(noSuch('pack', name, shippedPacks.keys()));
  } else if (root) {
    return { name, folder: [join(root, 'skills')].find(isFolder) ?? root, scripts: false };
  } else {
    const orPackage = isPackage ? ` If "${name}" is an npm package, install it there.` : '';
    written.error(`${path} does not exist. Create it, or correct the path.${orPackage}`);
  }
  return undefined;
}

/** The folders where Node would find a package. Nothing is imported, so a pack runs no code. */
export function installPlaces(name: string, from: string): string[] {
  const folders = createRequire(from).resolve.paths('skillrail') ?? [];
  return folders.map((folder) => join(folder, name));
}

function withChoices(pack: Pack, entry: EntryNode): Pack {
  const offered = findPackSkills(pack, new Findings()).map(({ name }) => name);
  if (offered.length === 0) {
    entry.warn(`${pack.folder} holds no skills. A pack has them in its "skills" folder.`);
  }
  const chosen = entry.get('only');
  for (const skill of chosen?.items() ?? []) {
    if (!offered.includes(skill.text))
      skill.error(noSuch(`skill in ${pack.name} named`, skill.text, offered));
  }
  return {
    ...pack,
    ...(chosen && { only: chosen.texts() }),
    scripts: entry.get('scripts')?.value ?? false,
  };
}
