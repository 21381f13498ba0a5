import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { SkillrailError } from '../../core/errors.js';
import { readText } from '../source-file.js';

export type Environment = Record<string, string | undefined>;

/** The folder's `.env`, overridden by the real environment. Empty variables are left out. */
export function readEnvironment(directory: string, env: NodeJS.ProcessEnv): Environment {
  const file = join(directory, '.env');
  const saved = (existsSync(file) ? parseEnv(readText(file)) : {}) as Environment;
  const defaults = Object.entries(saved).filter(([name]) => !env[`${name}_FILE`]);
  return Object.fromEntries([...defaults, ...Object.entries(env)].filter(([, value]) => value));
}

/** `NAME`, or else the content of the file that `NAME_FILE` names. Empty counts as unset. */
export function readVariable(env: Environment, name: string): string | undefined {
  if (Object.hasOwn(env, name) && env[name]) return env[name];
  const file = env[`${name}_FILE`];
  if (!file) return undefined;
  if (!existsSync(file)) {
    throw new SkillrailError('invalid_input', `${name}_FILE names ${file}, which does not exist.`, {
      fix: `Correct the path, or set ${name} instead.`,
    });
  }
  return readText(file).trim() || undefined;
}
