import type { Catalog, Config } from '../../catalog/index.js';
import { SkillrailError } from '../../core/errors.js';
import { buildManifest, manifestOptions } from '../manifest.js';
import { requestUrlOf } from './app-manifest.js';
import type { AppSettings } from './app-settings.js';
import { planUpdate, type Change } from './changes.js';

export interface PushOptions {
  requestUrl?: string;
  prune?: boolean;
  /** Only compare. */
  check?: boolean;
}

export interface Push {
  appId: string;
  /** The app's address after the push. Absent in Socket Mode. */
  requestUrl?: string;
  changes: Change[];
  spare: string[];
  updated: boolean;
  mustReinstall: boolean;
}

/** Slack replaces a manifest whole, so the app's own is read first and merged into. */
export async function pushManifest(
  app: AppSettings,
  config: Config,
  catalog: Catalog,
  { requestUrl, prune = false, check = false }: PushOptions,
): Promise<Push> {
  if (prune && hasErrors(catalog)) {
    throw new SkillrailError(
      'invalid_input',
      'Nothing was pushed: the project has errors, so --prune could remove what a skill needs.',
      { fix: 'Correct what "skillrail validate" reports, or push without --prune.' },
    );
  }
  const wanted = buildManifest(catalog.skills, manifestOptions(config, requestUrl)).manifest;
  const { manifest, changes, spare } = planUpdate(await app.read(), wanted, prune);
  const updated = changes.length > 0 && !check;
  const mustReinstall = updated && (await app.replace(manifest));
  return {
    appId: app.appId,
    requestUrl: requestUrlOf(manifest),
    changes,
    spare,
    updated,
    mustReinstall,
  };
}

/** With errors, a part that looks unused may belong to a skill that did not load. */
export function hasErrors({ diagnostics }: Catalog): boolean {
  return diagnostics.some(({ severity }) => severity === 'error');
}
