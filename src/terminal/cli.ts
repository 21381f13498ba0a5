import type { Command } from 'commander';
import type { Config } from '../catalog/index.js';

export interface CommandContext<Api> {
  /** The feature's API. Its methods retry while Slack's role lookups are unavailable. */
  api: Api;
  config: Config;
  /** Whether `--json` was given. */
  json: boolean;
}

type Work<Api> = (context: CommandContext<Api>) => Promise<void>;

/** Opens the project's state for one of a feature's commands. */
export interface Cli<Api> {
  /** Opens the state read-only. */
  read(command: Command, work: Work<Api>): Promise<void>;
  write(command: Command, work: Work<Api>): Promise<void>;
}

/** Finds or creates a command that several features add subcommands to. */
export function commandGroup(program: Command, name: string): Command {
  return program.commands.find((command) => command.name() === name) ?? program.command(name);
}
