import { SkillrailError } from '../../core/errors.js';
import type { SqlText } from '../../core/sql.js';
import type { ToolContext } from '../../core/tool.js';

/** Never falls back to the argument's string, which has the values written into it. */
export function sqlArgument(context: ToolContext, name: string): SqlText {
  const sql = context.sql[name];
  if (sql) return sql;
  throw new SkillrailError('invalid_input', `"${name}" is not SQL text.`, {
    fix: 'Write the SQL in the skill, with {{ }} around each value.',
  });
}
