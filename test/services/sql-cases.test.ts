// Runs each row of the table in sql-cases/ as a skill, and asks the database's own client the same.
import { randomUUID } from 'node:crypto';
import { createApp } from '../../src/app/app.js';
import { cli, makeProject } from '../support/project.js';
import { mariadbDatabase, mysqlDatabase, postgresDatabase } from './servers.js';
import { products, type Product, type SqlCase } from './sql-cases/case.js';
import { askClient, asPrinted } from './sql-cases/clients.js';
import { sqlCases } from './sql-cases/index.js';

const ZONE = 'Asia/Seoul';
const servers = { postgres: postgresDatabase, mysql: mysqlDatabase, mariadb: mariadbDatabase };

const withLiterals = (sql: string) => sql.replace(/\{\{\s*(?:\[(.*?)\]|(.*?))\s*\}\}/g, '$1$2');

function skillOf({ query, write, timezone = ZONE }: SqlCase) {
  const database = nameOf(timezone, !!write);
  const read = { id: 'read', action: 'database_query', database, query };
  return {
    inputs: [{ name: 'blank', type: 'list', required: false }],
    steps: [
      ...(write ? [{ id: 'write', database, ...write.step }] : []),
      { ...read, outputs: ['rows', 'columns'] },
    ],
  };
}

const nameOf = (zone: string, isWritten: boolean) =>
  `${isWritten ? 'written' : 'read'}_${zone.toLowerCase().replace(/\W/g, '_')}`;

describe.each(Object.keys(sqlCases))('%s', (group) => {
  describe.each(products)('on %s:', (product: Product) => {
    const { setup } = sqlCases[group];
    const cases = sqlCases[group].cases.filter(({ on }) => on?.includes(product) ?? true);
    const cleanups = [];
    let app, urls;

    const ask = (url: string, sql: string, zone = 'UTC') => askClient(product, url, sql, zone);

    beforeAll(async () => {
      const skills = Object.fromEntries(cases.map((each, at) => [`case-${at}`, skillOf(each)]));
      const project = makeProject({ skills, atEnd: (cleanup) => cleanups.unshift(cleanup) });
      const create = async () => {
        if (product === 'sqlite') return `sqlite:${project.path(randomUUID())}`;
        const database = await servers[product]();
        await database.close();
        return database.url;
      };
      urls = { read: await create(), written: await create(), client: await create() };
      await ask(urls.read, setup(product));
      const databases = cases.map(({ timezone, write }) => [
        nameOf(timezone ?? ZONE, !!write),
        { url: write ? urls.written : urls.read, writable: !!write, ...(timezone && { timezone }) },
      ]);
      project.writeConfig({ timezone: ZONE, databases: Object.fromEntries(databases) });
      app = await createApp(project.loadConfig(), {});
      cleanups.unshift(() => app.close());
    });

    afterAll(async () => {
      for (const cleanup of cleanups) await cleanup();
    });

    let areCopiesMade = false;
    async function makeCopies() {
      if (!areCopiesMade)
        for (const url of [urls.written, urls.client]) await ask(url, setup(product));
      areCopiesMade = true;
    }

    for (const [at, { query, literal, timezone = ZONE, write, rows }] of cases.entries()) {
      const title = (write?.literal ?? query).replace(/\s+/g, ' ');
      test(`${title} (${timezone})`, async () => {
        if (write) await makeCopies().then(() => ask(urls.client, write.literal, timezone));
        const url = write ? urls.client : urls.read;
        const printed = await ask(url, literal ?? withLiterals(query), timezone);

        const actor = cli('UMEMBER');
        const start = { skill: `case-${at}`, inputs: {}, actor, dedupeKey: randomUUID() };
        const { id } = await app.runs.start(start);
        await app.worker.settle(id);
        for (const request of (await app.runs.view(id)).requests) {
          await app.runs.decide(request.id, actor, { choice: 'approve' });
          await app.worker.settle(id);
        }
        const { status, error } = await app.runs.view(id);
        expect({ status, error }).toEqual({ status: 'completed' });

        const result = await app.runs.outputs(id);
        const cells = result.rows.map((row, line) =>
          result.columns.map((name, column) => asPrinted(row[name], printed.rows[line]?.[column])),
        );
        // Only psql prints the columns of an empty result.
        const columns = printed.columns && result.columns;
        expect({ columns, rows: cells }).toEqual(printed);
        for (const row of result.rows) expect(Object.keys(row)).toEqual(result.columns);
        expect(rows && result.rows).toEqual(rows);
      });
    }
  });
});
