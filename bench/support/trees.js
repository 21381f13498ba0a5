// The two builds of Skillrail that can be set side by side.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const BASELINE = '73ef714';
export const THIS_TREE = fileURLToPath(new URL('../..', import.meta.url));
export const BASELINE_TREE = join(THIS_TREE, 'node_modules', '.cache', `skillrail-${BASELINE}`);

export function cliOf(tree) {
  return join(tree, JSON.parse(readFileSync(join(tree, 'package.json'), 'utf8')).bin.skillrail);
}

/** Builds the baseline once, with the dependencies of its own lockfile. */
export function installBaseline() {
  if (existsSync(BASELINE_TREE)) return;
  console.log(`\nBuilding ${BASELINE} in ${BASELINE_TREE}`);
  const draft = `${BASELINE_TREE}.draft`;
  const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, stdio: 'inherit' });
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { recursive: true });
  run(THIS_TREE, 'git', 'archive', '--output', join(draft, 'tree.tar'), BASELINE);
  run(draft, 'tar', '-xf', 'tree.tar');
  run(draft, 'npm', 'ci', '--omit=dev', '--ignore-scripts', '--no-audit', '--loglevel=error');
  // Node then finds this tree's copy further up, which saves minutes of compiling.
  rmSync(join(draft, 'node_modules', 'better-sqlite3'), { recursive: true });
  run(draft, join(THIS_TREE, 'node_modules', '.bin', 'tsc'), '--noCheck');
  renameSync(draft, BASELINE_TREE);
}
