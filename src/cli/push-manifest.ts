import { completePorts } from '../app/ports.js';
import type { Catalog } from '../catalog/index.js';
import { SkillrailError, expectedError } from '../core/errors.js';
import { Secrets } from '../core/secrets/index.js';
import { listOf } from '../core/wording.js';
import { AppSettings } from '../slack/setup/app-settings.js';
import { describeChange } from '../slack/setup/changes.js';
import { readCredentials } from '../slack/setup/credentials.js';
import { pushManifest, type Push, type PushOptions } from '../slack/setup/push.js';
import type { Project } from '../terminal/project.js';

const TIMEOUT_MS = 30_000;

interface PushReport {
  requestUrl?: string;
  isBehind: boolean;
  json: object;
  text: string;
}

export async function push(
  { config, env }: Project,
  catalog: Catalog,
  options: PushOptions,
): Promise<PushReport> {
  const secrets = new Secrets(config.secrets);
  try {
    const transport = { fetch: completePorts({ env }).fetch, timeoutMs: TIMEOUT_MS };
    const app = await AppSettings.open(readCredentials(env), transport);
    const done = await pushManifest(app, config, catalog, options);
    const { appId, requestUrl, changes, spare, updated, mustReinstall } = done;
    return {
      requestUrl,
      isBehind: !updated && changes.length > 0,
      json: secrets.redact({
        app_id: appId,
        updated,
        changes,
        kept: spare,
        reinstall: mustReinstall,
      }),
      text: secrets.redactText(describe(done)),
    };
  } catch (error) {
    const { code, message, fix } = expectedError(error);
    throw new SkillrailError(code, secrets.redactText(message), { fix });
  }
}

function describe({ appId, changes, spare, updated, mustReinstall }: Push): string {
  const heading = updated
    ? `Updated the Slack app ${appId}:`
    : `A push would update the Slack app ${appId}:`;
  const lines =
    changes.length > 0
      ? [heading, ...changes.map((change) => `  ${describeChange(change)}`)]
      : [`The Slack app ${appId} has all that the skills need.`];
  if (spare.length > 0)
    lines.push(`Kept, though no loaded skill needs it: ${listOf(spare)}. --prune removes these.`);
  if (mustReinstall)
    lines.push(
      `Its permissions changed, so reinstall it: https://api.slack.com/apps/${appId}/install-on-team`,
    );
  else if (updated) lines.push('This change needs no reinstall.');
  return lines.join('\n');
}
