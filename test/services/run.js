// Starts PostgreSQL and MariaDB on loopback, runs jest's `services` project, and stops them.
// Arguments go to jest. Tests get their databases from servers.ts.
import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import mysql from 'mysql2/promise';
import pg from 'pg';

const HOST = '127.0.0.1';
const POSTGRES_VERSIONS = '/usr/lib/postgresql';
const MARIADB = '/usr/sbin/mariadbd';
const START_TIMEOUT_MS = 120_000;

const run = promisify(execFile);
const password = randomUUID();
const folders = [];
const servers = [];

/** A temporary folder, and the options to run a program in it. Neither server will run as root. */
async function workplace(user) {
  const cwd = mkdtempSync(join(tmpdir(), `skillrail-${user}-`));
  folders.push(cwd);
  if (process.getuid() !== 0) return { cwd };
  const id = async (flag) => Number((await run('id', [flag, user])).stdout);
  const [uid, gid] = [await id('-u'), await id('-g')];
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

/** Starts a server, and gives the first connection that it accepts. */
async function start(program, args, options, stopSignal, connect) {
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
  servers.push({ child, stopSignal, exited: once(child, 'exit') });
  let log = '';
  child.stderr.on('data', (chunk) => (log = (log + chunk).slice(-4000)));
  for (const deadline = Date.now() + START_TIMEOUT_MS; ; await delay(100)) {
    try {
      return await connect();
    } catch (error) {
      if (child.exitCode === null && Date.now() < deadline) continue;
      throw new Error(`${program} did not start:\n${log}`, { cause: error });
    }
  }
}

async function startPostgres() {
  const newest = Math.max(...readdirSync(POSTGRES_VERSIONS).map(Number));
  const bin = join(POSTGRES_VERSIONS, String(newest), 'bin');
  const options = await workplace('postgres');
  const setup = '-D data -U skillrail -E UTF8 --locale=C --no-sync --auth=scram-sha-256';
  writeFileSync(join(options.cwd, 'password'), password);
  await run(join(bin, 'initdb'), [...setup.split(' '), '--pwfile=password'], options);

  const port = await freePort();
  const url = `postgres://skillrail:${password}@${HOST}:${port}/postgres`;
  const args = ['-D', 'data', '-F', '-h', HOST, '-p', port, '-k', options.cwd];
  await start(join(bin, 'postgres'), args, options, 'SIGQUIT', async () => {
    const client = new pg.Client(url);
    await client.connect();
    await client.end();
  });
  return url;
}

async function startMariadb() {
  const options = await workplace('mysql');
  const data = ['--no-defaults', `--datadir=${options.cwd}/data`, '--innodb-log-file-size=16M'];
  const setup = ['--skip-test-db', '--auth-root-authentication-method=normal'];
  await run('mariadb-install-db', [...data, ...setup], options);

  const port = await freePort();
  const socketPath = join(options.cwd, 'socket');
  const listen = [`--bind-address=${HOST}`, `--port=${port}`, `--socket=${socketPath}`];
  const args = [...data, ...listen, '--skip-name-resolve', '--character-set-server=utf8mb4'];
  const root = await start(MARIADB, args, options, 'SIGKILL', () =>
    mysql.createConnection({ socketPath, user: 'root' }),
  );
  await root.query('ALTER USER root@? IDENTIFIED BY ?', [HOST, password]);
  await root.end();
  return `mysql://root:${password}@${HOST}:${port}/mysql`;
}

if (!existsSync(POSTGRES_VERSIONS) || !existsSync(MARIADB)) {
  console.error('These tests need both servers: apt-get install postgresql mariadb-server');
  process.exit(2);
}

// Ctrl-C ends jest, and this process stays to clean up.
process.on('SIGINT', () => {});
try {
  const env = {
    ...process.env,
    TEST_POSTGRES_URL: await startPostgres(),
    TEST_MARIADB_URL: await startMariadb(),
  };
  const args = [...process.argv.slice(2), '--selectProjects', 'services'];
  const jest = spawn('npm', ['run', '--silent', 'jest', '--', ...args], { env, stdio: 'inherit' });
  process.exitCode = (await once(jest, 'exit'))[0] ?? 1;
} finally {
  for (const { child, stopSignal } of servers) child.kill(stopSignal);
  await Promise.all(servers.map(({ exited }) => exited));
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
}
