import { escape } from 'mysql2';
import { validSql } from '../catalog/sql-samples.js';
import { mariadbDatabase, postgresDatabase } from './servers.js';

// The samples name no real tables, so a server's only complaint should be that they are missing.
test.each([
  ['postgres', postgresDatabase, (sql) => `EXPLAIN ${sql}`, '42601'],
  ['mysql', mariadbDatabase, (sql) => `PREPARE sample FROM ${escape(sql)}`, 'ER_PARSE_ERROR'],
])('the real server parses each %s sample', async (dialect, open, parsing, syntaxError) => {
  const database = await open();
  const refused = [];
  for (const sql of [...validSql[dialect], 'SELECT a, FROM t'])
    await database.sql(parsing(sql)).catch(({ code }) => code === syntaxError && refused.push(sql));
  await database.close();
  expect(refused).toEqual(['SELECT a, FROM t']);
});
