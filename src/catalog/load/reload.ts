import { dirname, resolve } from 'node:path';
import type { SyntaxCheck } from '../../core/syntax.js';
import type { ToolSpec } from '../../core/tool.js';
import { compilePolicies } from '../compile/policies.js';
import type { Vocabulary } from '../compile/vocabulary.js';
import { DiagnosticsError, Findings } from '../diagnostic.js';
import { SourceFile } from '../source-file.js';
import { loadCheckedCatalog, type Catalog } from './catalog.js';
import { withLastGoodSkills } from './last-good.js';

/**
 * The files as they are now, with the last good version in place of each that has errors.
 * Throws `DiagnosticsError` when no set of policies fits the config.
 */
export async function reloadCatalog(
  previous: Catalog,
  vocabulary: Vocabulary,
  check: SyntaxCheck,
  previousTools: readonly ToolSpec[],
): Promise<Catalog> {
  const loaded = await loadCheckedCatalog(vocabulary, check);
  const known = previousTools.map(({ name }) => name);
  const hasNewTool = [...vocabulary.tools.keys()].some((name) => !known.includes(name));
  const withPolicies = withGoodPolicies(loaded, previous, vocabulary, hasNewTool);
  return withLastGoodSkills(withPolicies, previous, vocabulary);
}

function withGoodPolicies(
  loaded: Catalog,
  { policies: inForce, policySources }: Catalog,
  vocabulary: Vocabulary,
  hasNewTool: boolean,
): Catalog {
  const { config } = vocabulary;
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
  const recompiled = compilePolicies(files, vocabulary);
  // The old policies may name a removed tool, but a renamed tool would escape its rules.
  if (ofOld.hasErrors && hasNewTool) {
    const message = 'This edit was not applied, because the policies do not fit it. Mend them.';
    findings.addForFile(config.file, message);
    throw new DiagnosticsError(findings.list());
  }
  const policies = ofOld.hasErrors ? inForce : recompiled;
  return {
    ...loaded,
    policies,
    policySources,
    policiesBroken: false,
    diagnostics: findings.list(),
  };
}
