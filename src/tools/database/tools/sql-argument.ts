import { SkillrailError } from '../../../core/errors.js';
import type { SqlText } from '../../../core/sql.js';
import type { ToolContext } from '../../../core/tool.js';

/**
 * Returns an argument's SQL and values. Never uses the rendered string, which would allow
 * injection.
 */
export function sqlArgument(context: ToolContext, name: string): SqlText {
  const sql = context.sql[name];
  if (sql) return sql;
  throw new SkillrailError('invalid_input', `"${name}" is not SQL text.`, {
    fix: 'Write the SQL in the skill, with {{ }} around each value.',
  });
}
