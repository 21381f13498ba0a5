import { BOM, csvLines } from '../../core/csv.js';
import { explain } from '../../core/errors.js';
import { stringifyJson } from '../../core/json-text.js';
import { shorten } from '../../core/text.js';
import type { AuditRecord, AuditStep } from './record.js';

/** Excel spills a cell of more than 32,767 characters into the next row. */
const MAX_CELL_LENGTH = 32_000;

type Cell = string | number | null | undefined;

const runColumns: Record<string, (record: AuditRecord) => Cell> = {
  audit_id: (record) => record.audit_id,
  timestamp: (record) => record.timestamp,
  user_id: (record) => record.user_id,
  user_name: (record) => record.user_name,
  user_role: (record) => record.user_role,
  origin: (record) => record.origin,
  skill_name: (record) => record.skill_name,
  skill_version: (record) => record.skill_version,
  skill_hash: (record) => record.skill_hash,
  inputs: ({ inputs, withheld, content_dropped_at: dropped }) =>
    inputs ? stringifyJson(inputs) : withheld ? 'confidential' : dropped ? 'dropped' : 'unreadable',
  dry_run: (record) => String(record.dry_run),
  status: (record) => record.status,
  error: ({ error }) => error && explain(error),
  total_cost_usd: (record) => record.total_cost_usd,
  total_api_calls: (record) => record.total_api_calls,
};

const stepColumns: Record<string, (step: AuditStep) => Cell> = {
  step_id: (step) => step.step_id,
  step_timestamp: (step) => step.timestamp,
  tool: (step) => step.tool,
  effect: (step) => step.effect,
  arguments: (step) => step.arguments_omitted ?? stringifyJson(step.arguments),
  tables: ({ sql }) => sql?.tables.join(', '),
  columns: ({ sql }) => sql?.columns.join(', '),
  policy_checks: (step) =>
    step.policy_checks.map(({ policy, result }) => `${policy}: ${result}`).join('; '),
  approved_by: ({ policy_checks }) => {
    const decisions = policy_checks.flatMap((check) => (check.approved_by ? check.decisions : []));
    return [...new Set(decisions.map(({ user_id }) => user_id))].join(', ');
  },
  decisions: ({ policy_checks, result }) => {
    const all = [...policy_checks.flatMap((check) => check.decisions), ...(result.decisions ?? [])];
    const lines = all.map(({ at, user_id, decision, origin, reason }) =>
      `${at} ${user_id} ${decision} (${origin}) ${reason ?? ''}`.trimEnd(),
    );
    return [...new Set(lines)].join('\n');
  },
  result: ({ result }) => result.status,
  result_detail: ({ result }) => (result.error ? explain(result.error) : result.summary),
  label: ({ result }) => result.label,
  attempts: (step) => step.attempts,
  model: (step) => step.model,
  cost_usd: (step) => step.cost_usd,
};

type Records = AsyncIterable<AuditRecord>;

export async function* toJsonLines(records: Records): AsyncIterable<string> {
  for await (const record of records) yield `${JSON.stringify(record)}\n`;
}

export async function* toJsonArray(records: Records): AsyncIterable<string> {
  let written = 0;
  for await (const record of records) yield `${written++ ? ',' : '['}\n${JSON.stringify(record)}`;
  yield written ? '\n]\n' : '[]\n';
}

/** One row for each call, or a single row for a record that has none. */
export async function* toCsv(records: Records): AsyncIterable<string> {
  // The heading waits for the first record, so that a refused query leaves no valid-looking file.
  let heading = BOM + csvLines([Object.keys({ ...runColumns, ...stepColumns })]);
  for await (const record of records) {
    const shared = Object.values(runColumns).map((cell) => cell(record));
    const rows = (record.steps.length > 0 ? record.steps : [undefined]).map((step) =>
      [...shared, ...Object.values(stepColumns).map((cell) => step && cell(step))].map(fitted),
    );
    yield heading + csvLines(rows);
    heading = '';
  }
  if (heading) yield heading;
}

function fitted(cell: Cell): Cell {
  if (typeof cell !== 'string') return cell;
  return shorten(cell, MAX_CELL_LENGTH, '… [cut to fit a cell; the JSONL export has all of it]');
}
