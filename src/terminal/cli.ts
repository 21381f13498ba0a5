import type { Command } from 'commander';
import type { Config } from '../catalog/index.js';

export interface CommandContext<Api> {
  /** The feature's operations. They wait while Slack has not said what someone may do. */
  api: Api;
  config: Config;
  /** Whether `--json` was given. */
  json: boolean;
}

type Work<Api> = (context: CommandContext<Api>) => Promise<void>;

/** Opens the project's state for the length of one of a feature's commands. */
export interface Cli<Api> {
  /** For a command that only reads: any write fails. */
  read(command: Command, work: Work<Api>): Promise<void>;
  write(command: Command, work: Work<Api>): Promise<void>;
}

/** A command that several features add subcommands to. The first to ask creates it. */
export function commandGroup(program: Command, name: string): Command {
  return program.commands.find((command) => command.name() === name) ?? program.command(name);
}
