import { chmodSync, copyFileSync, readFileSync } from 'node:fs';
import { root } from '../../support/cli.js';
import { makeProject } from '../../support/project.js';

const ESLINT_CONFIG = `export default [
  { ignores: ['**/generated/'] },
  { rules: { 'no-unused-vars': 'warn', 'no-debugger': 'error' } },
];`;

/** An operator's folder, with the real ESLint and a stand-in for Semgrep. */
export function scanners() {
  const project = makeProject({
    files: {
      'eslint.config.mjs': ESLINT_CONFIG,
      'rules/security.yaml': 'rules: []',
      'rules/owasp-top-10/injection.yaml': 'rules: []',
    },
  });
  const { path } = project;
  copyFileSync(new URL('semgrep-stand-in.cjs', import.meta.url), path('semgrep.cjs'));
  chmodSync(path('semgrep.cjs'), 0o755);
  return {
    path,
    write: (name, content) => project.write(name, content),
    eslint: { config: path('eslint.config.mjs'), command: `${root}node_modules/.bin/eslint` },
    semgrep: { rules: path('rules'), command: path('semgrep.cjs') },
    seenBySemgrep: () => JSON.parse(readFileSync(path('seen.json'), 'utf8')),
  };
}

export const sources = (contents) =>
  Object.entries(contents).map(([path, content]) => ({ path, content }));
