import { existsSync } from 'node:fs';
import { load } from 'js-yaml';
import { readText } from '../../catalog/source-file.js';
import { messageOf } from '../../core/errors.js';
import {
  failed,
  known,
  ok,
  skipped,
  warning,
  type Diagnosis,
  type Probe,
} from '../../core/probe.js';
import { listOf } from '../../core/wording.js';
import {
  buildManifest,
  manifestFile,
  manifestOptions,
  type Manifest,
} from '../../slack/manifest.js';
import { readAppManifest, requestUrlOf, type AppManifest } from '../../slack/setup/app-manifest.js';
import { AppSettings, ExpiredConfigToken } from '../../slack/setup/app-settings.js';
import { describeChange, planUpdate, type Change } from '../../slack/setup/changes.js';
import { TOKEN_SOURCES, type Credentials } from '../../slack/setup/credentials.js';
import { hasErrors } from '../../slack/setup/push.js';
import { displayPath } from '../../terminal/output.js';
import type { Contents, ProbeContext } from './read-project.js';

/** The file and the app, each against what the skills need now. */
export function manifestProbes({ config, catalog }: Contents, context: ProbeContext): Probe[] {
  const { manifest, problems } = buildManifest(catalog.skills, manifestOptions(config));
  const file = manifestFile(config);
  const isComplete = !hasErrors(catalog);
  return [
    ...problems.map((problem) => known('commands', warning(problem))),
    { subject: displayPath(file), run: async () => checkFile(file, manifest, isComplete) },
    { subject: 'the Slack app', run: () => checkApp(manifest, isComplete, context) },
  ];
}

function checkFile(file: string, wanted: Manifest, isComplete: boolean): Diagnosis {
  const fix = 'Run "skillrail manifest".';
  if (!existsSync(file)) return skipped('There is no such file.', fix);
  let saved: AppManifest;
  try {
    saved = readAppManifest(load(readText(file)));
  } catch (error) {
    return failed(`It is not a manifest: ${messageOf(error).split('\n')[0]}`, fix);
  }
  const { changes } = planUpdate(saved, wanted, isComplete);
  if (changes.length === 0) return ok('It matches the skills.');
  const url = requestUrlOf(saved);
  return outOfDate(changes, url ? `Run "skillrail manifest --request-url ${url}".` : fix);
}

async function checkApp(
  wanted: Manifest,
  isComplete: boolean,
  context: ProbeContext,
): Promise<Diagnosis[]> {
  const { credentials } = context;
  if (!credentials.configToken)
    return [skipped('Reading it takes a configuration token.', TOKEN_SOURCES.SLACK_CONFIG_TOKEN)];
  let app: AppManifest;
  try {
    app = await (await AppSettings.open(credentials, context)).read();
  } catch (error) {
    // The bot does not use this token, and one that was left in .env is bound to expire.
    if (error instanceof ExpiredConfigToken) return [skipped(error.message, error.fix)];
    throw error;
  }
  const { changes, spare } = planUpdate(app, wanted);
  const faults = wrongMode(app, credentials);
  if (changes.length > 0) faults.push(outOfDate(changes, 'Run "skillrail manifest --push".'));
  if (spare.length > 0 && isComplete)
    faults.push(
      warning(
        `No skill needs ${listOf(spare, 'or')}.`,
        'Unless they were added on purpose, run "skillrail manifest --push --prune".',
      ),
    );
  return faults.length > 0 ? faults : [ok('It has all that the skills need.')];
}

function outOfDate(changes: Change[], fix: string): Diagnosis {
  return failed(
    `It is out of date. The skills need it to ${listOf(changes.map(describeChange))}.`,
    fix,
  );
}

function wrongMode(
  { settings }: AppManifest,
  { appToken, signingSecret }: Credentials,
): Diagnosis[] {
  const usesSocket = settings?.socket_mode_enabled ?? false;
  if (appToken && !usesSocket) {
    return [
      failed(
        'Its Socket Mode is off, but with SLACK_APP_TOKEN set the bot listens only there.',
        "Turn Socket Mode on in the app's settings, or unset SLACK_APP_TOKEN and set SLACK_SIGNING_SECRET.",
      ),
    ];
  }
  if (appToken || !signingSecret || !usesSocket) return [];
  return [
    failed(
      'It is in Socket Mode, but without SLACK_APP_TOKEN the bot listens only over HTTP.',
      'Set SLACK_APP_TOKEN, or run "skillrail manifest --push --request-url https://YOUR-HOST/slack/events".',
    ),
  ];
}
