import type { ToolSpec } from '../../core/tool.js';
import { warnOfOrdersToWrite } from '../../steps/model/contracts.js';
import { Vocabulary } from '../compile/vocabulary.js';
import type { Config } from '../config.js';
import { Findings, type Diagnostic } from '../diagnostic.js';
import { DOC_FRESH_DAYS, DOCS, isStale, openMarkdown, readDoc } from '../files/docs.js';

/** Every contract and doc, whether or not a step names it. */
export function checkDocs(config: Config, tools: readonly ToolSpec[], now: number): Diagnostic[] {
  const findings = new Findings();
  const vocabulary = new Vocabulary(config, tools);
  for (const { file } of openMarkdown('_contracts', config, findings))
    warnOfOrdersToWrite(file, vocabulary);
  for (const { path, file } of openMarkdown(DOCS, config, findings)) {
    warnOfOrdersToWrite(file, vocabulary);
    const { doc, dated } = readDoc(path, file, config.limits);
    if (!isStale(doc, now)) continue;
    dated?.warn(
      `This doc was last verified over ${DOC_FRESH_DAYS} days ago. Check that it still holds, and update the date.`,
    );
  }
  return findings.list();
}
