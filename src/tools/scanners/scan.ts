import { Type, type Static, type TObject } from 'typebox';
import { count } from '../../core/wording.js';
import type { Finding } from './finding.js';
import { Workspace } from './workspace.js';

const NOT_SCANNED = 'not-scanned';

export const Source = Type.Object({
  path: Type.String(),
  content: Type.Union([Type.String(), Type.Null()], { description: 'Its whole new text.' }),
  status: Type.Optional(Type.String({ description: 'A removed file is not scanned.' })),
  omitted: Type.Optional(Type.String({ description: 'Why it has no content.' })),
});
export type Source = Static<typeof Source>;

export const Sources = Type.Array(Source, { description: "github_get_pr's changed_files." });

const Skip = Type.Object({ path: Type.String(), reason: Type.String() });
type Skip = Static<typeof Skip>;

/** The result fields that report how much was scanned. */
export const coverageFields = {
  scanned: Type.Integer({ description: 'How many files were scanned in full.' }),
  skipped: Type.Array(Skip, {
    description: `The others. Each is also an issue, with the rule ${NOT_SCANNED}.`,
  }),
};
type ScanCoverage = Static<TObject<typeof coverageFields>>;

/** A scanner's results, with paths relative to the repository. */
export interface Report {
  findings: Finding[];
  read: string[];
  skipped: Skip[];
}

export interface Scanner {
  category: Finding['category'];
  configFiles: RegExp;
}

/** Reports every unscanned file as an issue, so that an empty list really means clean. */
export function scan(
  sources: Source[],
  { category, configFiles }: Scanner,
  run: (workspace: Workspace) => Promise<Report>,
): Promise<ScanCoverage & { issues: Finding[] }> {
  return Workspace.temporary(configFiles, async (workspace) => {
    const skipped: Skip[] = [];
    const added: string[] = [];
    for (const { path, content, status, omitted = 'its text was not given' } of sources) {
      if (status === 'removed') continue;
      const reason = content === null ? omitted : await workspace.add(path, content);
      if (reason) skipped.push({ path, reason });
      else added.push(path);
    }

    const report =
      added.length > 0 ? await run(workspace) : { findings: [], read: [], skipped: [] };
    const reasons = new Map(report.skipped.map(({ path, reason }) => [path, reason]));
    const read = new Set(report.read);
    for (const path of added)
      if (!read.has(path) && !reasons.has(path)) reasons.set(path, 'the scanner skipped it');
    for (const [path, reason] of reasons) skipped.push({ path, reason });

    const gaps = skipped.map(({ path, reason }): Finding => ({
      severity: 'Major',
      path,
      rule: NOT_SCANNED,
      message: `Not scanned: ${reason}`,
    }));
    return {
      issues: [...report.findings, ...gaps].map((issue) => ({ ...issue, category })),
      scanned: added.filter((path) => !reasons.has(path)).length,
      skipped,
    };
  });
}

export function describeScan(issues: Finding[], { scanned, skipped }: ScanCoverage): string {
  const found = `${count(issues.length - skipped.length, 'issue')} in ${count(scanned, 'file')}`;
  return skipped.length > 0 ? `${found}, ${skipped.length} not scanned` : found;
}

export function hasSuffix(path: string, suffixes: string[]): boolean {
  return suffixes.some((suffix) => path.toLowerCase().endsWith(suffix.toLowerCase()));
}
