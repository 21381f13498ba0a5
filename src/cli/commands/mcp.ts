import { Console } from 'node:console';
import { finished } from 'node:stream/promises';
import type { Command } from 'commander';
import type { App } from '../../app/app.js';
import { Reloader } from '../../app/reload.js';
import { DEFAULT_RUN_AS, isServiceName, type Config } from '../../catalog/index.js';
import { messageOf, SkillrailError } from '../../core/errors.js';
import { parseJson } from '../../core/json-text.js';
import { amendMessages } from '../../core/mcp-stdio.js';
import type { RunId } from '../../core/run.js';
import { printDiagnostics, say } from '../../terminal/output.js';
import { loadProject } from '../../terminal/project.js';
import { withSession } from '../session.js';
import { untilInterrupted } from '../signals.js';

/** Clients kill a server soon after they close its stdin. */
const GRACE_MS = 1500;

export function addMcp(program: Command): void {
  program
    .command('mcp')
    .description('offer skills to a coding agent over stdio, as mcp_server.run_as')
    .action(async (_options: object, command: Command) => {
      // Stdout carries the protocol, and a custom tool module may log.
      globalThis.console = new Console(process.stderr);
      const { config, env } = loadProject(command);
      const reloader = await Reloader.from({ config, env }, process.env);
      return withSession(command, ({ appWithoutRetries }) => serve(appWithoutRetries, reloader));
    });
}

async function serve(app: App, reloader: Reloader): Promise<void> {
  const runAs = identityIn(app.config);
  const { createMcpServer } = await import('../../mcp/server.js');
  const { StdioServerTransport } = await import('@modelcontextprotocol/sdk/server/stdio.js');

  // Works only on runs started here, and leaves the others to the bot.
  const working = new Map<RunId, Promise<unknown>>();
  const workOn = (id: RunId): void => {
    if (working.has(id)) return;
    const settling = app.worker
      .follow(id)
      .catch((error: unknown) => app.ports.log.error({ error: messageOf(error) }, 'A run stalled'))
      .finally(() => working.delete(id));
    working.set(id, settling);
  };
  const mcp = createMcpServer({ ...app.ports, service: app, workOn }, () => identityIn(app.config));

  const transport = new StdioServerTransport();
  amendMessages(transport, (message, line) => Object.assign(message, parseJson(line)));
  await mcp.connect(transport);
  reloader.follow({ app, reload: (settings) => app.reload(settings) }, ({ diagnostics }) => {
    printDiagnostics(diagnostics, say);
    mcp.sendToolListChanged();
  });
  const interrupted = untilInterrupted();
  printDiagnostics(app.catalog.diagnostics, say);
  say(`Offering skills over MCP as ${runAs}.`);

  await Promise.race([finished(process.stdin), interrupted]);
  await reloader.stop();
  await mcp.close();
  await app.worker.stop(GRACE_MS);
  await Promise.all(working.values());
}

/** Rejects an unlisted name, which without Slack would pass for a workspace member. */
function identityIn({ mcpServer, roles }: Config): string {
  if (!mcpServer) {
    throw new SkillrailError('not_configured', 'The config does not say who an agent acts as.', {
      fix: 'Set mcp_server.run_as to a Slack user id, an email, or a name listed under a role.',
    });
  }
  const { runAs } = mcpServer;
  const isListed = runAs !== DEFAULT_RUN_AS && roles.some(({ members }) => members.includes(runAs));
  if (isListed || !isServiceName(runAs)) return runAs;
  throw new SkillrailError(
    'not_configured',
    `mcp_server.run_as is "${runAs}", which holds no role.`,
    {
      fix: `List it under a role, as in "developer: [coding-agent]". "${DEFAULT_RUN_AS}" is kept for triggers.`,
    },
  );
}
