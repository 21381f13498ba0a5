import { readdir, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Config } from '../config.js';
import type { Environment } from '../env/environment.js';

/** Deeper than any project. It ends the walk of a folder that links to itself. */
const MAX_DEPTH = 8;

/** Every file and folder that a reload reads. */
export function watchedPaths(config: Config, env: Environment): string[] {
  const folder = dirname(config.file);
  return [
    config.file,
    // The default folders are not in the config until they exist.
    ...['.env', 'skills', 'policies'].map((name) => join(folder, name)),
    ...config.skills,
    ...config.packs.map(({ folder }) => folder),
    ...config.policies,
    ...config.customTools.mcp.map(({ snapshotFile }) => snapshotFile),
    ...config.variables.flatMap((name) => env[`${name}_FILE`] ?? []),
  ];
}

/**
 * Text that changes when anything under the paths does. It is polled, because file events miss
 * network disks, container mounts and the swapped links of a Kubernetes ConfigMap.
 */
export async function fingerprint(paths: string[], depth = 0): Promise<string> {
  const lines: string[] = [];
  for (const path of paths) {
    const found = await stat(path).catch(() => undefined);
    if (found?.isDirectory() && depth < MAX_DEPTH) {
      const names = await readdir(path).catch(() => []);
      const inside = names.filter((name) => !name.startsWith('.') && name !== 'node_modules');
      lines.push(
        await fingerprint(
          inside.map((name) => join(path, name)),
          depth + 1,
        ),
      );
    } else if (found) lines.push(`${path} ${found.ino} ${found.size} ${found.ctimeMs}`);
  }
  return lines.join('\n');
}
