import type { Command } from 'commander';
import { readVariable, type Environment } from '../../../catalog/index.js';
import { SkillrailError } from '../../../core/errors.js';
import { systemClock } from '../../../core/system.js';
import { count } from '../../../core/wording.js';
import { readStore } from '../../../store/index.js';
import { stateExists } from '../../../store/inspect-state.js';
import { exitCode } from '../../../terminal/exit-codes.js';
import { print, printJson, stateName } from '../../../terminal/output.js';
import { loadProject, wantsJson } from '../../../terminal/project.js';
import type { Verification, VerifyOptions } from './verification.js';
import { verifyLog } from './verify.js';

export function addVerify(audit: Command): void {
  audit
    .command('verify')
    .description('check that the log is whole and unchanged, and print its head')
    .option('--head <seq:hash>', 'a head printed earlier, which the log must still hold')
    .action(async (options: VerifyOptions, command: Command) => {
      const { config, env } = loadProject(command);
      const verification = await verifyState(config.state, env, options);
      if (!verification.ok) process.exitCode = exitCode.failed;
      if (wantsJson(command)) printJson(verification);
      else printVerification(verification);
    });
}

/** Opens the store alone, so that an error in a policy or a tool does not stop the check. */
export async function verifyState(
  state: string,
  env: Environment,
  options: VerifyOptions = {},
): Promise<Verification> {
  if (!(await stateExists(state))) {
    throw new SkillrailError('not_found', `There is no state at ${stateName(state)}.`, {
      fix: 'Check "state" in the config. If Skillrail has run here before, restore it from a backup.',
    });
  }
  const store = await readStore(state, {
    clock: systemClock,
    signingKey: readVariable(env, 'SKILLRAIL_AUDIT_KEY'),
  });
  try {
    return await verifyLog(store, options);
  } finally {
    await store.close();
  }
}

export function printVerification(verification: Verification): void {
  const { ok, head, events, runs, findings, total_findings: total } = verification;
  for (const { message } of findings) print(`✗ ${message}`);
  if (total > findings.length) print(`… and ${count(total - findings.length, 'more finding')}.`);
  print(
    `Checked ${count(events, 'event')} and ${count(runs, 'run')}: ${ok ? 'no problems found' : count(total, 'finding')}.`,
  );
  if (!ok) return;
  print(describeSigning(verification));
  if (head)
    print(`Head: ${head}\nKeep it away from this machine, and pass it as --head next time.`);
}

function describeSigning({ signatures, signed_since, unsigned_events }: Verification): string {
  if (signatures === 'none') return 'The log is not signed. To sign it, set SKILLRAIL_AUDIT_KEY.';
  if (signatures === 'unchecked')
    return 'The log is signed, and its signatures were not checked: SKILLRAIL_AUDIT_KEY is not set.';
  const earlier = ` Before that, ${count(unsigned_events, 'event')} went unsigned: check that this is when the key was set.`;
  return `Signed since ${signed_since}.${unsigned_events > 0 ? earlier : ''}`;
}
