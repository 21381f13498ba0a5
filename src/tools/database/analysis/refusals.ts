import { SkillrailError } from '../../../core/errors.js';
import type { SqlDialect } from '../../../core/sql.js';
import { is, type Token } from './tokens.js';

const USE_WRITE_TOOLS =
  'Use a SELECT here, and database_insert, database_update or database_delete to change data.';

const OTHER_STATEMENTS = new Set(
  `alter analyze attach begin call commit copy create deallocate declare delete describe detach do
  drop execute explain grant handler insert kill load lock merge pragma prepare reindex replace
  revoke rollback set show start truncate update use vacuum`.split(/\s+/),
);

/** Built-in and common extension functions that a read-only transaction does not stop. */
const unsafeFunctions = {
  'runs SQL from a string':
    /^((query|table|cursor|schema|database)_to_xml|dblink|(crosstab\d?|connectby|ts_stat|ts_rewrite|xpath_table)$)/,
  'reads or writes files':
    /^(pg_(read_|ls_|file_|stat_file|logdir_|get_wal_)|(lo_(import|export|open|get|put|unlink|create?|from_bytea)|loread|lowrite|get_raw_page|bt_page_items|load_file|sys_exec|sys_eval|load_extension|readfile|writefile)$)/,
  'changes the session or the server':
    /^((set_config|nextval|setval|get_lock)$|pg_(terminate_|cancel_|reload_|rotate_|promote|notify|switch_|create_|drop_|copy_|backup_|start_|stop_|log_|logical_|replication_|wal_replay_|(try_)?advisory_|stat_.*reset))/,
  'runs a PRAGMA': /^pragma_/,
};

/** The planner's statistics hold samples of every column, and raw pages hold everything. */
const UNSAFE_TABLES =
  /^(sqlite_(stat[34]|dbpage)|pragma_.*|pg_stat(s|istic)(_ext.*)?|column_stat(s|istics))$/;

function notARead(what: string): SkillrailError {
  return new SkillrailError('denied', `Only a plain read is allowed, and this SQL ${what}.`, {
    fix: USE_WRITE_TOOLS,
  });
}

export function unanalysable(why: string, fix: string): SkillrailError {
  return new SkillrailError('denied', `The SQL cannot be analysed: ${why}.`, { fix });
}

/** Whether the first token starts a statement other than a query. */
export function isOtherStatement([first]: Token[]): boolean {
  return OTHER_STATEMENTS.has(first?.text.toLowerCase() ?? '');
}

/** Refuses writes, locks and multiple statements that can be detected without parsing. */
export function checkTokens(tokens: Token[], dialect: SqlDialect): void {
  const [first] = tokens;
  if (!first) throw unanalysable('it is empty', 'Write a SELECT.');
  if (tokens.some((token) => is(token, ';'))) {
    throw new SkillrailError('denied', 'The SQL holds more than one statement.', {
      fix: 'Give each statement a step of its own.',
    });
  }
  if (isOtherStatement(tokens)) {
    throw notARead(`starts with ${first.text.toUpperCase()}`);
  }
  for (const [at, token] of tokens.entries()) {
    const [before, next] = [tokens[at - 1], tokens[at + 1]];
    if (token.kind !== 'word' || is(before, '.')) continue;
    const follows = (...words: string[]): boolean => words.some((word) => is(next, word));

    if (is(token, 'for') && follows('update', 'share', 'no', 'key')) throw notARead('locks rows');
    if (is(token, 'lock') && follows('in') && is(tokens[at + 2], 'share')) {
      throw notARead('locks rows');
    }
    if (is(token, 'into')) throw notARead('writes INTO something');
    if (is(token, 'update')) throw notARead('holds an UPDATE');
    if (is(token, 'delete')) throw notARead('holds a DELETE');
    if (is(token, 'value') && is(before, 'next') && follows('for')) {
      throw notARead('advances a sequence');
    }
    const isEscapedName = follows('&') && !next?.gap && tokens[at + 2]?.kind === 'quoted';
    if (dialect === 'postgres' && is(token, 'u') && isEscapedName) {
      throw unanalysable('it uses U& escapes', 'Write the characters themselves.');
    }
  }
}

export function checkFunction(name: string): void {
  for (const [effect, names] of Object.entries(unsafeFunctions)) {
    if (!names.test(name)) continue;
    throw new SkillrailError('denied', `The SQL calls ${name}, which ${effect}.`, {
      fix: 'Select from the tables themselves.',
    });
  }
}

export function checkTable(name: string): void {
  if (!UNSAFE_TABLES.test(name)) return;
  throw new SkillrailError(
    'denied',
    `The SQL reads ${name}, which shows the database's internals.`,
    {
      fix: 'Select from the tables themselves.',
    },
  );
}
