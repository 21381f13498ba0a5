import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import { loadToolSpecs, surveyMcp } from '../../app/tools.js';
import { formatSnapshot, type McpServerConfig } from '../../catalog/index.js';
import { noSuch } from '../../catalog/suggest.js';
import { explain, SkillrailError, expectedError } from '../../core/errors.js';
import { exitCode } from '../../terminal/exit-codes.js';
import { displayPath, print, printJson, printTable } from '../../terminal/output.js';
import { loadProject, wantsJson, type Project } from '../../terminal/project.js';
import { toolReference } from '../tool-reference.js';

interface SnapshotReport {
  server: string;
  file: string;
  saved: boolean;
  changes: string[];
  error?: string;
}

export function addTools(program: Command): void {
  const tools = program
    .command('tools')
    .description('list the tools, or save those of MCP servers');
  tools
    .command('list', { isDefault: true })
    .description('list the tools')
    .option('--markdown', 'print the reference of their arguments and results')
    .action(list);
  tools
    .command('snapshot')
    .description("save the schemas of MCP servers' allowed tools")
    .argument('[servers...]', 'default: all')
    .option('--check', 'save nothing, and fail if a server differs from its snapshot')
    .action(snapshot);
}

async function list(options: { markdown?: boolean }, command: Command): Promise<void> {
  const specs = await loadToolSpecs(loadProject(command).config);
  const tools = specs.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  if (options.markdown) return print(toolReference(tools));
  if (wantsJson(command)) {
    return printJson(
      tools.map(({ name, description, effect, needs = null, input, output, main }) => ({
        name,
        description,
        effect,
        needs,
        input,
        output,
        main,
      })),
    );
  }
  printTable(
    ['TOOL', 'EFFECT', 'NEEDS', 'DESCRIPTION'],
    tools.map(({ name, effect, needs = '', description }) => [name, effect, needs, description]),
  );
}

async function snapshot(
  names: string[],
  { check = false }: { check?: boolean },
  command: Command,
): Promise<void> {
  const project = loadProject(command);
  const servers = choose(project.config.customTools.mcp, names);
  const reports = await Promise.all(servers.map((server) => takeSnapshot(project, server, check)));
  if (reports.some(({ error, changes }) => error || (check && changes.length > 0))) {
    process.exitCode = exitCode.failed;
  }
  if (wantsJson(command)) return printJson(reports);
  if (reports.length === 0) print('The config has no server under "mcp".');
  for (const { server, file, saved, changes, error } of reports) {
    const comparison = changes.length > 0 ? 'differs from' : 'matches';
    print(`${server}: ${error ?? `${saved ? 'saved in' : comparison} ${file}`}`);
    for (const change of changes) print(`  ${change}`);
  }
}

function choose(servers: McpServerConfig[], names: string[]): McpServerConfig[] {
  const known = servers.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new SkillrailError('invalid_input', noSuch('MCP server', unknown, known));
  return servers.filter(({ name }) => names.length === 0 || names.includes(name));
}

async function takeSnapshot(
  { config, env }: Project,
  server: McpServerConfig,
  onlyCheck: boolean,
): Promise<SnapshotReport> {
  const report = { server: server.name, file: displayPath(server.snapshotFile), saved: false };
  const survey = await surveyMcp(config, server, env).catch(expectedError);
  if (survey instanceof Error) return { ...report, changes: [], error: explain(survey) };
  if (!onlyCheck) {
    await mkdir(dirname(server.snapshotFile), { recursive: true });
    await writeFile(server.snapshotFile, formatSnapshot(survey.snapshot));
  }
  return { ...report, saved: !onlyCheck, changes: survey.changes };
}
