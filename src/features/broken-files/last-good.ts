import { dirname, resolve } from 'node:path';
import {
  projectPath,
  withLastGoodSkills,
  type Catalog,
  type Config,
  type SkillSource,
  type Vocabulary,
} from '../../catalog/index.js';
import { unlessNotFound } from '../../core/errors.js';
import type { ServiceParts } from '../../service/parts.js';
import type { Store } from '../../store/index.js';
import { GoodSkillStore } from './store.js';

/** For a bot that starts: the catalog, with the state's last good version of each broken skill. */
export async function restoreLastGood(
  { context }: Store,
  catalog: Catalog,
  config: Config,
  vocabulary: Vocabulary,
): Promise<Catalog> {
  const goodSkills = new GoodSkillStore(context);
  const lastGood = new Map<string, SkillSource>();
  for (const [file, source] of await goodSkills.all())
    lastGood.set(resolve(dirname(config.file), file), JSON.parse(source) as SkillSource);
  const skillNames = new Map([...lastGood].map(([file, { name }]) => [file, name]));
  const known = { lastGood, skillNames };
  // State from before format 3 has no good versions, but it has the sources that its runs pinned.
  const hasKept = lastGood.size > 0;
  for (const broken of hasKept ? [] : catalog.broken) {
    const pinned = await goodSkills.lastPinned<SkillSource>(broken.name).catch(unlessNotFound);
    if (pinned) lastGood.set(broken.file, pinned);
  }
  return withLastGoodSkills(catalog, known, vocabulary);
}

export function recordLastGood({ store, catalog, config }: ServiceParts): Promise<void> {
  const sources = [...catalog().lastGood].map(
    ([file, source]) => [projectPath(config, file), JSON.stringify(source)] as const,
  );
  return new GoodSkillStore(store.context).replace(new Map(sources));
}
