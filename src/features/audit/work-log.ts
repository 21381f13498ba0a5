import { describeRecord, describeStep, headline, subjectOf } from './describe.js';
import type { AuditRecord, AuditStep } from './record.js';

/** Formats a record as Markdown for a ticket or a review, with its side effects first. */
export function workLog(record: AuditRecord): string {
  const effects = record.steps.filter(mayHaveChangedSomething);
  return [
    `# Work log: ${code(subjectOf(record))}, ${record.audit_id}`,
    bullets(describeRecord(record, code)),
    '## Side effects',
    bullets(effects.map((step) => `${step.timestamp} ${headline(step, code)}`)) || 'None.',
    ...(record.steps.length > 0 ? ['## Calls and checks'] : []),
    ...record.steps.flatMap((step, index) => [
      `### ${index + 1}. ${headline(step, code)}`,
      bullets(describeStep(step, code)),
    ]),
  ].join('\n\n');
}

function mayHaveChangedSomething({ effect, result }: AuditStep): boolean {
  return effect === 'write' && ['done', 'unknown', 'in_progress'].includes(result.status);
}

function bullets(lines: string[]): string {
  return lines.map((line) => `- ${line}`).join('\n');
}

/** Wraps text in a code span whose fence is longer than any run of backticks inside. */
function code(text: string): string {
  const line = text.replace(/[\r\n]+/g, ' ');
  const longest = (line.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = '`'.repeat(longest + 1);
  const padding = longest > 0 || line === '' ? ' ' : '';
  return `${fence}${padding}${line}${padding}${fence}`;
}
