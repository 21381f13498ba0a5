import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { Workload } from '../../catalog/index.js';
import { parseDurationMs } from '../../core/duration.js';
import { SkillrailError } from '../../core/errors.js';
import { count } from '../../core/wording.js';
import { exitCode } from '../../terminal/exit-codes.js';
import { print, printJson } from '../../terminal/output.js';
import { configOption, wantsJson } from '../../terminal/project.js';
import type { Check, Result } from '../doctor/index.js';

const HEADINGS: Record<Check, string> = {
  config: 'Config',
  slack_tokens: 'Slack tokens',
  scopes: 'Scopes',
  channels: 'Channels',
  manifest: 'Manifest',
  roles: 'Roles',
  databases: 'Databases',
  models: 'Models',
  connectors: 'Connectors',
  services: 'Services',
};
const MARKS = { ok: 'ok', warning: 'warning', failed: 'FAILED', skipped: 'skipped' };
const INDENT = ' '.repeat(11);
const LONGEST_TIMEOUT_MS = 3_600_000;

export function addDoctor(program: Command): void {
  program
    .command('doctor')
    .description(
      'check the config, Slack, roles, databases, models, connectors and services, and say what to fix',
    )
    .option('--timeout <duration>', 'how long to wait for each answer', '15s')
    .option('--service <name>', 'the service to try, instead of those that the config names')
    .option('--environment <name>', 'the environment to try services in')
    .option('--namespace <name>', 'the Kubernetes namespace to try services in')
    .action(
      async (
        { timeout, ...workload }: { timeout: string } & Partial<Workload>,
        command: Command,
      ) => {
        const timeoutMs = parseTimeout(timeout);
        const file = resolve(configOption(command));
        const json = wantsJson(command);
        const { examine } = await import('../doctor/index.js');
        const checks: Result[] = [];
        for await (const results of examine({ file, env: process.env, timeoutMs, workload })) {
          checks.push(...results);
          if (!json) printCheck(results);
        }

        const total = (status: Result['status']): number =>
          checks.filter((one) => one.status === status).length;
        const failures = total('failed');
        if (failures > 0) process.exitCode = exitCode.failed;
        if (json) return printJson({ ok: failures === 0, checks });
        print(
          `${failures} failed, ${count(total('warning'), 'warning')}, ${total('skipped')} skipped, ${total('ok')} ok.`,
        );
      },
    );
}

function printCheck(results: Result[]): void {
  for (const [index, { check, subject, status, message, fix }] of results.entries()) {
    if (index === 0) print(HEADINGS[check]);
    const mark = `  ${MARKS[status]}`.padEnd(INDENT.length);
    print(subject === check ? mark + message : `${mark}${subject}: ${message}`);
    if (fix) print(`${INDENT}Fix: ${fix}`);
  }
  print('');
}

function parseTimeout(text: string): number {
  const ms = parseDurationMs(text);
  if (ms && ms <= LONGEST_TIMEOUT_MS) return ms;
  throw new SkillrailError('invalid_input', `--timeout is "${text}".`, {
    fix: 'Give a time of up to an hour, such as 30s.',
  });
}
