import { invalidInput } from '../../../core/errors.js';
import type { SqlText } from '../../../core/sql.js';
import type { ToolContext } from '../../../core/tool.js';

/** Never falls back to the argument's rendered string, which would allow injection. */
export function sqlArgument(context: ToolContext, name: string): SqlText {
  const sql = context.sql[name];
  if (sql) return sql;
  throw invalidInput(
    `"${name}" is not SQL text.`,
    'Write the SQL in the skill, with {{ }} around each value.',
  );
}
