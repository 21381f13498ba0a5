import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import pg from 'pg';
import { scratchFolder } from './scratch.js';

const HOST = '127.0.0.1';
const VERSIONS = '/usr/lib/postgresql';

/** Does the work beside a PostgreSQL on loopback that flushes every commit, unlike the tests' one. */
export async function withPostgres(work) {
  const { url, stop } = await startPostgres();
  try {
    for (const setting of ['fsync', 'synchronous_commit']) {
      const [row] = await ask(url, `show ${setting}`);
      if (row[setting] !== 'on') throw new Error(`PostgreSQL's ${setting} is not on.`);
    }
    return await work(url);
  } finally {
    await stop();
  }
}

/** Does the work on an empty database, which is then dropped so that its upkeep slows no other. */
export async function withDatabase(serverUrl, work) {
  const name = `bench_${randomUUID().slice(0, 8)}`;
  await ask(serverUrl, `create database ${name}`);
  const result = await work(new URL(name, serverUrl).href);
  await ask(serverUrl, `drop database ${name} with (force)`);
  return result;
}

export async function withClient(url, work) {
  const client = new pg.Client(url);
  await client.connect();
  return work(client).finally(() => client.end());
}

const ask = (url, statement) => withClient(url, async (db) => (await db.query(statement)).rows);

async function startPostgres() {
  if (!existsSync(VERSIONS))
    throw new Error('This measure needs a server: apt-get install postgresql');
  const bin = join(VERSIONS, String(Math.max(...readdirSync(VERSIONS).map(Number))), 'bin');
  const [options, password, port] = [workplace(), randomUUID(), await freePort()];
  writeFileSync(join(options.cwd, 'password'), password);
  const setup = '-D data -U bench -E UTF8 --locale=C --auth=scram-sha-256 --pwfile=password';
  execFileSync(join(bin, 'initdb'), setup.split(' '), options);

  const args = ['-D', 'data', '-h', HOST, '-p', port, '-k', options.cwd];
  const server = spawn(join(bin, 'postgres'), args, {
    ...options,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  process.prependListener('exit', () => server.kill('SIGQUIT'));
  const closed = once(server, 'close');
  await new Promise((resolve, reject) => {
    let last;
    createInterface(server.stderr).on('line', (line) => {
      if (line.includes('ready to accept connections')) resolve();
      if (line.includes('FATAL')) last = line;
    });
    void closed.then(() => reject(new Error(`PostgreSQL did not start: ${last}`)));
  });
  return {
    url: `postgres://bench:${password}@${HOST}:${port}/postgres`,
    stop: async () => {
      server.kill('SIGQUIT');
      await closed;
    },
  };
}

/** The options to run a program in a scratch folder. PostgreSQL will not run as root. */
function workplace() {
  const cwd = scratchFolder();
  if (process.getuid() !== 0) return { cwd };
  const [uid, gid] = ['-u', '-g'].map((flag) => Number(execFileSync('id', [flag, 'postgres'])));
  chownSync(cwd, uid, gid);
  return { cwd, uid, gid };
}

async function freePort() {
  const listener = createServer().listen(0, HOST);
  await once(listener, 'listening');
  const { port } = listener.address();
  await once(listener.close(), 'close');
  return port;
}
