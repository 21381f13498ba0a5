import { Type } from 'typebox';
import { SkillrailError } from '../../core/errors.js';

export const Repository = Type.String({ description: 'owner/name.' });

/** Exactly two segments, so a value in `company/{{service}}` can reach no other owner. */
export function readRepository(repository: string): string[] {
  if (/^[\w-]+\/(?!\.\.?$)[\w.-]+$/.test(repository)) return repository.split('/');
  throw new SkillrailError(
    'invalid_input',
    `${JSON.stringify(repository.slice(0, 80))} is not a repository.`,
    { fix: 'Write owner/name, in letters, digits, "-", "_" and ".".' },
  );
}
