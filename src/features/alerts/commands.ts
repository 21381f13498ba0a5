import type { Command } from 'commander';
import { readText } from '../../catalog/source-file.js';
import { messageOf, SkillrailError } from '../../core/errors.js';
import type { Json } from '../../core/json.js';
import { listOf } from '../../core/wording.js';
import type { Cli } from '../../terminal/cli.js';
import { print, printJson } from '../../terminal/output.js';
import type { Alerts } from './alerts.js';
import type { Explanation } from './explain.js';

export function addTrigger(program: Command, cli: Cli<Alerts>): void {
  program
    .command('trigger')
    .description('look into triggers')
    .command('test')
    .description('explain which skills an alert would start, and start none')
    .argument('<event.json>', 'a Slack message event, or the body of a webhook')
    .action((file: string, _options, command: Command) =>
      cli.read(command, async ({ api, json }) => {
        const explanation = await api.explain(readJson(file));
        if (json) return printJson(explanation);
        print([explanation, ...(explanation.others ?? [])].map(describe).join('\n\n'));
      }),
    );
}

function describe(explanation: Explanation): string {
  const { state, source, text, labels = {}, fingerprint, severity, heartbeat } = explanation;
  const rating = heartbeat
    ? 'none, it is a heartbeat'
    : (severity ?? 'unknown, which pages as critical');
  return [
    `State: ${state}${source ? `, from ${source}` : ''}`,
    ...(state === 'firing' ? [`Severity: ${rating}`] : []),
    ...(fingerprint ? [`Identity: ${fingerprint}`] : []),
    text.replace(/^/gm, '  | '),
    ...(Object.keys(labels).length > 0 ? [`Labels: ${JSON.stringify(labels)}`] : []),
    '',
    ...explanation.reasons,
    '',
    `It would start ${listOf(explanation.skills.map((name) => `/${name}`)) || 'nothing'}.`,
  ].join('\n');
}

function readJson(file: string): Json {
  const text = readText(file);
  try {
    return JSON.parse(text) as Json;
  } catch (cause) {
    throw new SkillrailError('invalid_input', `Cannot read ${file} as JSON: ${messageOf(cause)}.`, {
      fix: 'Name a file that holds one event.',
      cause,
    });
  }
}
