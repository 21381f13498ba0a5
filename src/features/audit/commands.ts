import { pipeline } from 'node:stream/promises';
import { Option, type Command } from 'commander';
import { OPERATOR } from '../../core/people.js';
import { zonedIso } from '../../core/time.js';
import { count } from '../../core/wording.js';
import type { Cli, CommandContext } from '../../terminal/cli.js';
import { print, printJson, printTable, say } from '../../terminal/output.js';
import type { Audit } from './audit.js';
import { describeRecord, describeStep, headline, statusOf, subjectOf } from './describe.js';
import { parseAuditQuery, queryNames, type AuditQuery } from './query.js';
import type { AuditRecord } from './record.js';
import { addVerify } from './verify/command.js';
import { workLog } from './work-log.js';

export type FilterOptions = Partial<Record<keyof AuditQuery, string[]>>;

const filterHelp: Record<keyof AuditQuery, [placeholder: string, help: string]> = {
  user: ['user', 'who asked: a Slack user id or an email'],
  skill: ['name', 'the skill'],
  tool: ['name', 'a tool that was called, or asked for'],
  table: ['name', 'a table in its SQL'],
  column: ['name', 'a column in its SQL'],
  policy: ['name', 'a policy that had a matching rule'],
  status: ['status', 'its status, such as completed or denied'],
  approver: ['user', 'someone who gave an approval'],
  action: ['action', 'pause or resume: uses of the pause switch'],
  since: ['time', 'from a date, an ISO time, or a time ago such as 30d'],
  until: ['time', 'up to and including a date or a time'],
  limit: ['count', 'at most this many, newest first'],
};

export function addAudit(program: Command, cli: Cli<Audit>): void {
  const audit = program.command('audit').description('read and verify the audit trail');
  audit
    .command('show')
    .description('show all that a run did, and who allowed it')
    .argument('<run>')
    .addOption(
      new Option('--format <format>', 'how to print the record')
        .choices(['text', 'markdown'])
        .default('text'),
    )
    .action((id: string, { format }: { format: string }, command: Command) =>
      cli.read(command, (context) => show(context, id, format)),
    );
  withFilters(audit.command('search').description('find runs, refusals and pauses')).action(
    (options: FilterOptions, command: Command) =>
      cli.read(command, (context) => search(context, toQuery(options))),
  );
  withFilters(audit.command('export').description('write every matching record to standard output'))
    .addOption(
      new Option('--format <format>', 'how to write the records')
        .choices(['jsonl', 'csv'])
        .default('jsonl'),
    )
    .action((options: FilterOptions & { format: string }, command: Command) =>
      cli.read(command, (context) => exportAll(context, toQuery(options), options.format)),
    );
  addVerify(audit);
}

/** Collects repeated options, so that the parser can refuse them instead of keeping the last. */
export function withFilters(
  command: Command,
  names: readonly (keyof AuditQuery)[] = queryNames,
): Command {
  const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  for (const name of names) {
    const [placeholder, help] = filterHelp[name];
    command.option(`--${name} <${placeholder}>`, help, collect);
  }
  return command;
}

export function toQuery(options: FilterOptions): AuditQuery {
  return parseAuditQuery(
    queryNames.flatMap((name) => (options[name] ?? []).map((value) => `${name}=${value}`)),
  );
}

async function show(
  { api, json }: CommandContext<Audit>,
  id: string,
  format: string,
): Promise<void> {
  const record = await api.show(id, OPERATOR);
  if (json) return printJson(record);
  if (format === 'markdown') return print(workLog(record));
  const oneLine = (text: string): string => text.replace(/[\r\n]+/g, ' ');
  print(
    [`${record.audit_id}: ${oneLine(subjectOf(record))}`, ...describeRecord(record, oneLine)].join(
      '\n  ',
    ),
  );
  for (const step of record.steps)
    print(`\n${[headline(step, oneLine), ...describeStep(step, oneLine)].join('\n  ')}`);
}

async function search(
  { api, config, json }: CommandContext<Audit>,
  query: AuditQuery,
): Promise<void> {
  const { records, truncated } = await api.search(query, OPERATOR);
  if (json) printJson(records);
  else if (records.length === 0) print('Nothing in the audit trail matches.');
  else {
    printTable(
      ['ID', 'REQUESTED', 'SKILL', 'BY', 'STATUS', 'APPROVED BY'],
      records.map((record) => [
        record.audit_id,
        zonedIso(Date.parse(record.timestamp), config.timezone),
        subjectOf(record),
        record.user_id,
        `${statusOf(record)}${record.dry_run ? ' (dry run)' : ''}`,
        record.approved_by.join(', '),
      ]),
    );
  }
  if (truncated) warnTruncated(records.length);
}

async function exportAll(
  { api, json }: CommandContext<Audit>,
  query: AuditQuery,
  format: string,
): Promise<void> {
  const { toCsv, toJsonArray, toJsonLines } = await import('./export.js');
  const encode = json ? toJsonArray : format === 'csv' ? toCsv : toJsonLines;
  async function* records(): AsyncIterable<AuditRecord> {
    const truncated = yield* api.export(query, OPERATOR);
    if (truncated && query.limit) warnTruncated(query.limit);
  }
  try {
    await pipeline(encode(records()), process.stdout, { end: false });
  } catch (error) {
    // EPIPE means that the reader closed the pipe, as `head` does.
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  }
}

function warnTruncated(shown: number): void {
  say(
    `Cut to the newest ${count(shown, 'record')}. More match: raise --limit, or narrow the filters.`,
  );
}
