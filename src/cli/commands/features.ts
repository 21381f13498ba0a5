import type { Command } from 'commander';
import { featureList, type FeatureName } from '../../app/features.js';
import { retrying } from '../../service/lookup-retry.js';
import type { Cli, CommandContext } from '../../terminal/cli.js';
import { lookupRetryOf, withReader, withSession, type ReadSession } from '../session.js';

export function addFeatureCommands(program: Command): void {
  for (const [name, feature] of featureList) feature.commands?.(program, cliFor(name));
}

function cliFor(name: FeatureName): Cli<object> {
  const contextOf = ({ app, json }: ReadSession): CommandContext<object> => ({
    api: retrying(() => app[name], lookupRetryOf(app)),
    config: app.config,
    json,
  });
  return {
    read: (command, work) => withReader(command, (session) => work(contextOf(session))),
    write: (command, work) => withSession(command, (session) => work(contextOf(session))),
  };
}
