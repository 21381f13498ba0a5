export { eslint } from './eslint.js';
export { semgrep } from './semgrep.js';
