import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { isFolder } from '../../catalog/files/discover.js';
import { installPlaces } from '../../catalog/read-config/skill-sources.js';
import type { SchemaName } from '../../catalog/schemas/published/index.js';
import { shippedPath } from '../../catalog/shipped.js';
import { messageOf, SkillrailError } from '../../core/errors.js';

export function readShipped(name: string): string {
  return readFileSync(shippedPath(name), 'utf8');
}

/** Adds files to a project, and never overwrites one. */
export class ProjectFiles {
  readonly created: string[] = [];
  /** Files that already existed with different content. */
  readonly kept: string[] = [];
  readonly folder: string;
  /** Skillrail's folder, if it is installed in the project and so is the same on every machine. */
  readonly installedAt: string | undefined;

  constructor(readonly configFile: string) {
    this.folder = dirname(configFile);
    const isCheckout = relative(this.folder, shippedPath('')) === '';
    this.installedAt = isCheckout
      ? this.folder
      : installPlaces('skillrail', configFile).find(isFolder);
  }

  /** With a `schema`, prepends the modeline that points an editor to it. */
  add(path: string, text: string, schema?: SchemaName): void {
    const content = schema ? this.#schemaLine(path, schema) + text : text;
    writing(path, () => {
      if (existsSync(path)) {
        if (readFileSync(path, 'utf8') !== content) this.kept.push(path);
        return;
      }
      this.addFolder(dirname(path));
      writeFileSync(path, content, { flag: 'wx' });
      this.created.push(path);
    });
  }

  addFolder(path: string): void {
    writing(path, () => mkdirSync(path, { recursive: true }));
  }

  /** Returns the schemas' folder, first copying them in if Skillrail is installed elsewhere. */
  provideSchemas(): string {
    if (this.installedAt) return join(this.installedAt, 'schemas');
    const copies = join(this.folder, '.skillrail', 'schemas');
    for (const name of readdirSync(shippedPath('schemas'))) {
      const copy = join(copies, name);
      if (!existsSync(copy)) this.add(copy, readShipped(`schemas/${name}`));
    }
    return copies;
  }

  #schemaLine(path: string, schema: SchemaName): string {
    const route = relative(dirname(path), join(this.provideSchemas(), `${schema}.json`));
    return `# yaml-language-server: $schema=${route.replaceAll(sep, '/')}\n`;
  }
}

function writing(path: string, write: () => void): void {
  try {
    write();
  } catch (cause) {
    if (cause instanceof SkillrailError) throw cause;
    throw new SkillrailError('invalid_input', `${path} cannot be written (${messageOf(cause)}).`, {
      fix: 'Move what is in its way, or check the permissions, and run this again.',
      cause,
    });
  }
}
