import { invalidInput } from '../../../core/errors.js';
import { didYouMean, listOf } from '../../../core/wording.js';
import { plainWords } from '../../../slack/listeners/arguments.js';
import type { Interaction, SlackFeature } from '../../../slack/listeners/interaction.js';
import type { Message } from '../../../slack/views/text.js';
import { ROOT_COMMAND } from '../../../slack/views/usage.js';
import type { Insights } from '../insights.js';
import { measureNames } from '../usage/chart.js';
import { dimensions, parseChoice, parseDays } from '../usage/query.js';
import { overviewSection } from './home.js';
import { insightsMessage } from './message.js';

const settings = ['by', 'since', 'until', 'skill', 'user', 'chart', 'unused'] as const;
type Settings = Partial<Record<(typeof settings)[number], string>>;

const EXAMPLE = `For example: ${ROOT_COMMAND} insights by day 7d chart=runs`;

export function insightsInSlack(insights: Insights): SlackFeature {
  return {
    subcommands: {
      insights: {
        help: [['insights', 'shows admins cost and usage, with a chart: by user 7d']],
        run: (interaction, text) => insightsCommand(insights, interaction, text),
      },
    },
    home: overviewSection(insights),
  };
}

async function insightsCommand(
  insights: Insights,
  { actor, triggerId }: Interaction,
  text: string,
): Promise<Message> {
  const { by = 'skill', chart, unused, ...filters } = readSettings(text);
  const report = await insights.reportWithChart(
    {
      query: { by: parseChoice(by, dimensions, 'by'), ...filters },
      measure: chart === undefined ? undefined : parseChoice(chart, measureNames, 'chart'),
      unusedDays: unused === undefined ? undefined : parseDays(unused, 'unused'),
      dedupeKey: `insights:${triggerId}`,
    },
    actor,
  );
  return insightsMessage(report);
}

/** Parses `name=value` words. `by user` or `user` alone is `by=user`, and a bare time is `since`. */
function readSettings(text: string): Settings {
  const read: Settings = {};
  const words = plainWords(text.replace(/(?<!\S)(by|since|until)\s+(?=[^\s=])/gi, '$1='));
  for (const word of words) {
    const pair = word.includes('=') ? word : `${/^\d/.test(word) ? 'since' : 'by'}=${word}`;
    const [typed = '', ...rest] = pair.split('=');
    const [name, value] = [settingNamed(typed), rest.join('=')];
    if (!value || name in read) {
      const fault = value ? 'is given twice' : 'has no value';
      throw invalidInput(`"${name}" ${fault}.`, EXAMPLE);
    }
    read[name] = value;
  }
  return read;
}

function settingNamed(typed: string): keyof Settings {
  const name = settings.find((known) => known === typed.toLowerCase());
  if (name) return name;
  throw invalidInput(
    `Insights have no setting "${typed}".`,
    didYouMean(typed, settings) ?? `Use ${listOf(settings, 'or')}.`,
  );
}
