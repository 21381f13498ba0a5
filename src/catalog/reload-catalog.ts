import { dirname, resolve, sep } from 'node:path';
import type { SyntaxCheck } from '../core/syntax.js';
import type { ToolSpec } from '../core/tool.js';
import { compilePolicies } from './compile/policies.js';
import { Vocabulary } from './compile/vocabulary.js';
import type { Config } from './config.js';
import { DiagnosticsError, Findings, isError } from './diagnostic.js';
import { compilePinned, loadCheckedCatalog, type Catalog } from './load-catalog.js';
import type { Skill } from './skill.js';
import { SourceFile } from './source-file.js';

/**
 * The files as they are now, with the last good version in place of each that has errors.
 * Throws `DiagnosticsError` when no set of policies fits the config.
 */
export async function reloadCatalog(
  previous: Catalog,
  config: Config,
  tools: readonly ToolSpec[],
  check: SyntaxCheck,
): Promise<Catalog> {
  const loaded = withUnreadSkills(await loadCheckedCatalog(config, tools, check), previous);
  return withGoodSkills(withGoodPolicies(loaded, previous, config, tools), previous, config, tools);
}

/** The skills of a folder that cannot be read, as while npm installs its pack, are broken and not removed. */
function withUnreadSkills(loaded: Catalog, previous: Catalog): Catalog {
  const faulty = loaded.diagnostics.filter(isError).map(({ file }) => file + sep);
  const unread = [...previous.skillNames].filter(([path]) =>
    faulty.some((folder) => path.startsWith(folder)),
  );
  const names = unread.map(([, name]) => name);
  return {
    ...loaded,
    // A pack's skill must not take the place of the one that replaced it.
    skills: loaded.skills.filter(({ name }) => !names.includes(name)),
    withheld: [...new Set([...loaded.withheld, ...names])],
    skillNames: new Map([...loaded.skillNames, ...unread]),
  };
}

function withGoodPolicies(
  loaded: Catalog,
  { policies: inForce, policySources }: Catalog,
  config: Config,
  tools: readonly ToolSpec[],
): Catalog {
  // A deployment that copies files empties the folder for a moment.
  const haveVanished = !loaded.policiesBroken && loaded.policies.length === 0 && inForce.length > 0;
  if (!loaded.policiesBroken && !haveVanished) return loaded;

  const findings = new Findings();
  loaded.diagnostics.forEach((diagnostic) => findings.add(diagnostic));
  if (haveVanished) {
    const message = 'Every policy is gone. Put them back, or restart to run without any.';
    findings.addForFile(config.file, message);
  }
  const ofOld = new Findings();
  const files = Object.entries(policySources).map(
    ([path, text]) => new SourceFile(resolve(dirname(config.file), path), text, ofOld),
  );
  const policies = compilePolicies(files, new Vocabulary(config, tools));
  const diagnostics = findings.list();
  if (ofOld.hasErrors) throw new DiagnosticsError(diagnostics);
  return { ...loaded, policies, policySources, policiesBroken: false, diagnostics };
}

function withGoodSkills(
  loaded: Catalog,
  previous: Catalog,
  config: Config,
  tools: readonly ToolSpec[],
): Catalog {
  const skills = [...loaded.skills];
  const skillNames = new Map(loaded.skillNames);
  for (const [path, name] of loaded.skillNames) {
    if (!loaded.withheld.includes(name)) continue;
    // The edit may have broken the name itself.
    const wanted = previous.skillNames.get(path) ?? name;
    if (skills.some((skill) => skill.name === wanted)) continue;
    const old = previous.skills.find((skill) => skill.name === wanted);
    const kept = old && recompile(old, config, tools);
    if (!kept) continue;
    skills.push(kept);
    skillNames.set(path, wanted);
  }
  const named = new Set(skillNames.values());
  const withheld = loaded.withheld.filter(
    (name) => named.has(name) && !skills.some((skill) => skill.name === name),
  );
  const order = [...named];
  skills.sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
  return { ...loaded, skills, skillNames, withheld };
}

/** The config may have lost something that the old version needs. */
function recompile(skill: Skill, config: Config, tools: readonly ToolSpec[]): Skill | undefined {
  try {
    return compilePinned(skill.source, config, tools);
  } catch (error) {
    if (error instanceof DiagnosticsError) return undefined;
    throw error;
  }
}
