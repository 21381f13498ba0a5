import { existsSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { Findings } from '../diagnostic.js';
import { SourceFile, type Written } from '../source-file.js';

/** Opens the file that a skill names. When it cannot, it says why and gives undefined. */
export type OpenFile = (name: Written) => SourceFile | undefined;

/** Looks in the skill's folder, then in the skills root, and never outside the root. */
export function filesOnDisk(
  { folder, root, maxBytes }: { folder: string; root: string; maxBytes: number },
  findings: Findings,
): OpenFile {
  return (name) => {
    const places = [...new Set([folder, root])];
    const candidates = places
      .map((place) => resolve(place, name.text))
      .filter((path) => isInside(root, path));
    const found = candidates.find((path) => existsSync(path) && statSync(path).isFile());
    if (found && isInside(realpathSync(root), realpathSync(found))) {
      return SourceFile.read(found, maxBytes, findings);
    }
    name.error(
      found || candidates.length === 0
        ? `"${name.text}" leads outside the skills folder. Copy the file into ${folder}.`
        : `There is no file "${name.text}" in ${places.join(' or ')}. Add it, or correct the name.`,
    );
    return undefined;
  };
}

export function pinnedFiles(files: Record<string, string>, findings: Findings): OpenFile {
  const texts = new Map(Object.entries(files));
  return (name) => {
    const text = texts.get(name.text);
    if (text !== undefined) return new SourceFile(name.text, text, findings);
    name.error(`The file "${name.text}" was not pinned with this skill.`);
    return undefined;
  };
}

function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return !isAbsolute(route) && route.split(sep)[0] !== '..';
}

/** One path-like word with an extension, such as `report.md` or `../_docs/style.md`. */
export function looksLikeFile(text: string): boolean {
  return /^[\p{L}\p{N}_./-]*[\p{L}\p{N}_]\.[A-Za-z][A-Za-z0-9]*$/u.test(text);
}

/** Text derived from an entry. Its errors are reported at the entry. */
export function derivedText(entry: Written, text: string): Written {
  return { text, error: (message) => entry.error(message), warn: (message) => entry.warn(message) };
}
