import { pipeline } from 'node:stream/promises';
import { Option, type Command } from 'commander';
import { OPERATOR } from '../../core/people.js';
import { zonedIso } from '../../core/time.js';
import { count } from '../../core/wording.js';
import {
  describeRecord,
  describeStep,
  headline,
  parseAuditQuery,
  queryNames,
  statusOf,
  subjectOf,
  workLog,
  type AuditQuery,
  type AuditRecord,
} from '../../insights/audit/index.js';
import { print, printJson, printTable, say } from '../../terminal/output.js';
import { withReader, type ReadSession } from '../session.js';
import { addVerify } from './audit-verify.js';

export type FilterOptions = Partial<Record<keyof AuditQuery, string[]>>;

const filterHelp: Record<keyof AuditQuery, [placeholder: string, help: string]> = {
  user: ['user', 'who asked: a Slack user id or an email'],
  skill: ['name', 'the skill'],
  tool: ['name', 'a tool that was called, or asked for'],
  table: ['name', 'a table in its SQL'],
  column: ['name', 'a column in its SQL'],
  policy: ['name', 'a policy that had a matching rule'],
  status: ['status', 'how it stands, such as completed or denied'],
  approver: ['user', 'someone who gave an approval'],
  action: ['action', 'pause or resume: uses of the pause switch'],
  since: ['time', 'from a date, an ISO time, or a time ago such as 30d'],
  until: ['time', 'up to and including a date or a time'],
  limit: ['count', 'at most this many, newest first'],
};

export function addAudit(program: Command): void {
  const audit = program.command('audit').description('read and verify the audit trail');
  audit
    .command('show')
    .description('show all that a run did, and who allowed it')
    .argument('<run>')
    .addOption(new Option('--format <format>').choices(['text', 'markdown']).default('text'))
    .action((id: string, { format }: { format: string }, command: Command) =>
      withReader(command, (session) => show(session, id, format)),
    );
  withFilters(audit.command('search').description('find runs, refusals and pauses')).action(
    (options: FilterOptions, command: Command) =>
      withReader(command, (session) => search(session, toQuery(options))),
  );
  withFilters(audit.command('export').description('write every matching record to standard output'))
    .addOption(new Option('--format <format>').choices(['jsonl', 'csv']).default('jsonl'))
    .action((options: FilterOptions & { format: string }, command: Command) =>
      withReader(command, (session) => exportAll(session, toQuery(options), options.format)),
    );
  addVerify(audit);
}

/** Repeats are collected, so that the parser refuses them and none is dropped unseen. */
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

async function show({ app, json }: ReadSession, id: string, format: string): Promise<void> {
  const record = await app.audit.show(id, OPERATOR);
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

async function search({ app, json }: ReadSession, query: AuditQuery): Promise<void> {
  const { records, truncated } = await app.audit.search(query, OPERATOR);
  if (json) printJson(records);
  else if (records.length === 0) print('Nothing in the audit trail matches.');
  else {
    printTable(
      ['ID', 'REQUESTED', 'SKILL', 'BY', 'STATUS', 'APPROVED BY'],
      records.map((record) => [
        record.audit_id,
        zonedIso(Date.parse(record.timestamp), app.config.timezone),
        subjectOf(record),
        record.user_id,
        `${statusOf(record)}${record.dry_run ? ' (dry run)' : ''}`,
        record.approved_by.join(', '),
      ]),
    );
  }
  if (truncated) sayCut(records.length);
}

async function exportAll(
  { app, json }: ReadSession,
  query: AuditQuery,
  format: string,
): Promise<void> {
  const { toCsv, toJsonArray, toJsonLines } = await import('../../insights/audit/export.js');
  const encode = json ? toJsonArray : format === 'csv' ? toCsv : toJsonLines;
  async function* records(): AsyncIterable<AuditRecord> {
    const truncated = yield* app.audit.export(query, OPERATOR);
    if (truncated && query.limit) sayCut(query.limit);
  }
  try {
    await pipeline(encode(records()), process.stdout, { end: false });
  } catch (error) {
    // The reader has seen enough, as `head` does.
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  }
}

function sayCut(shown: number): void {
  say(
    `Cut to the newest ${count(shown, 'record')}. More match: raise --limit, or narrow the filters.`,
  );
}
