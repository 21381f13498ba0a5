import { Option, type Command } from 'commander';
import { toCsv } from '../../core/csv.js';
import type { JsonObject } from '../../core/json.js';
import { OPERATOR } from '../../core/people.js';
import { zonedIso } from '../../core/time.js';
import { count } from '../../core/wording.js';
import { commandGroup, type Cli, type CommandContext } from '../../terminal/cli.js';
import { print, printJson, printTable } from '../../terminal/output.js';
import { autonomyDocument, printAutonomy } from '../autonomy/commands.js';
import { UNUSED_DAYS, type Insights } from './insights.js';
import { describeUnused, type UnusedSkill } from './unused-skills.js';
import { describeNothing, describeScope, usageNotes, usageTable } from './usage/describe.js';
import { usageCsv, usageDocument } from './usage/document.js';
import { dimensions, parseChoice, parseDays, type UsageQuery } from './usage/query.js';
import type { UsageReport } from './usage/report.js';

type Context = CommandContext<Insights>;
type Format = 'table' | 'json' | 'csv';
type UsageOptions = Omit<UsageQuery, 'by'> & { by: string; format: Format };

const UNUSED_COLUMNS = ['skill', 'idle_days', 'last_run_at', 'has_trigger', 'offered_by'];

export function addInsights(program: Command, cli: Cli<Insights>): void {
  const insights = commandGroup(program, 'insights')
    .description('cost, usage, unused skills and earned autonomy')
    .addHelpText(
      'after',
      '\nWith no command, it is "summary":\n  skillrail insights --by user --since 7d',
    );
  withUsageOptions(insights.command('summary', { isDefault: true }))
    .description('usage, unused skills and autonomy together')
    .action((options: UsageOptions, command: Command) =>
      cli.read(command, (context) => summary(context, options)),
    );
  withUsageOptions(insights.command('usage'))
    .description('cost, tokens, cache hits, runs, failure rate, duration and approval wait')
    .action((options: UsageOptions, command: Command) =>
      cli.read(command, (context) => usage(context, options)),
    );
  insights
    .command('unused')
    .description('the skills that nobody has run of late')
    .option('--days <count>', 'the number of days without a run', String(UNUSED_DAYS))
    .addOption(formatOption())
    .action(({ days, format }: { days: string; format: Format }, command: Command) =>
      cli.read(command, (context) => unused(context, parseDays(days, '--days'), format)),
    );
}

function withUsageOptions(command: Command): Command {
  return command
    .option('--by <what>', 'a row for each skill, user, model or day', 'skill')
    .option('--since <time>', 'from a date or an ISO time, or the last days (default: 30d)')
    .option('--until <time>', 'up to and including a date or a time')
    .option('--skill <name>', 'only this skill')
    .option('--user <user>', 'only this requester: a Slack user id or an email')
    .addOption(formatOption());
}

function formatOption(): Option {
  return new Option('--format <format>', 'how to print the report')
    .choices(['table', 'json', 'csv'])
    .default('table');
}

function formatOf({ json }: Context, format: Format): Format {
  return json ? 'json' : format;
}

function readUsage({ api }: Context, options: UsageOptions): Promise<UsageReport> {
  const { by, since, until, skill, user } = options;
  const query = { by: parseChoice(by, dimensions, '--by'), since, until, skill, user };
  return api.usage(query, OPERATOR);
}

/** Includes the autonomy report, which scripts read from a bare `insights`. */
async function summary(context: Context, options: UsageOptions): Promise<void> {
  const format = formatOf(context, options.format);
  if (format === 'csv') return usage(context, options);
  const report = await readUsage(context, options);
  const idle = await context.api.unused(UNUSED_DAYS, OPERATOR);
  const autonomy = await context.api.autonomy(OPERATOR);
  if (format === 'json') {
    return printJson({
      ...usageDocument(report),
      unused_skills: unusedDocuments(context, idle),
      ...autonomyDocument(autonomy),
    });
  }

  printUsage(report);
  if (idle.length > 0) {
    print(`\nUnused for ${count(UNUSED_DAYS, 'day')}\n`);
    printUnused(idle);
  }
  if (autonomy.steps.length + autonomy.changes.length + autonomy.staleDocs.length > 0) {
    print('\nAutonomy\n');
    printAutonomy(autonomy);
  }
}

async function usage(context: Context, options: UsageOptions): Promise<void> {
  const format = formatOf(context, options.format);
  const report = await readUsage(context, options);
  if (format === 'json') printJson(usageDocument(report));
  else if (format === 'csv') process.stdout.write(usageCsv(report));
  else printUsage(report);
}

async function unused(context: Context, days: number, asked: Format): Promise<void> {
  const format = formatOf(context, asked);
  const idle = await context.api.unused(days, OPERATOR);
  const documents = unusedDocuments(context, idle);
  if (format === 'json') printJson(documents);
  else if (format === 'csv') process.stdout.write(toCsv(documents, UNUSED_COLUMNS));
  else if (idle.length > 0) printUnused(idle);
  else print(`No skill has gone ${count(days, 'day')} without a run.`);
}

function printUsage(report: UsageReport): void {
  print(`Usage ${describeScope(report)} (${report.timezone})\n`);
  if (report.rows.length === 0) return print(describeNothing(report));
  const [headings = [], ...rows] = usageTable(report);
  printTable(
    headings.map((heading) => heading.toUpperCase()),
    rows,
  );
  print(`\n${usageNotes(report).join('\n')}`);
}

function printUnused(idle: UnusedSkill[]): void {
  printTable(
    ['SKILL', 'USE'],
    idle.map((one) => [one.skill, describeUnused(one)]),
  );
}

function unusedDocuments({ config }: Context, idle: UnusedSkill[]): JsonObject[] {
  return idle.map(({ skill, idleDays, lastRunAt, hasTrigger, offeredBy }) => ({
    skill,
    idle_days: idleDays,
    last_run_at: lastRunAt === null ? null : zonedIso(lastRunAt, config.timezone),
    has_trigger: hasTrigger,
    offered_by: offeredBy,
  }));
}
