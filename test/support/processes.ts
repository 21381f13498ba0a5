import { spawnSync } from 'node:child_process';

// An orphan that nobody reaps stays listed, as a zombie.
export const hasEnded = (pid) =>
  /^(Z.*)?$/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid]).stdout.toString().trim());
