import { readFile } from 'node:fs/promises';
import type { Duplex } from 'node:stream';
import driver, { type Connection, type ConnectionOptions, type SslOptions } from 'mysql2';
import { mysqlTlsSettings, type TlsSettings } from '../../../core/tls-settings.js';

type MysqlConnection = Connection & { stream: Duplex };

/** URLs whose server has no usable TLS. Not retried, as it logs each failed handshake. */
const withoutTls = new Set<string>();

/** Connects, with TLS according to the URL's `ssl-mode`. */
export async function connectToMysql(
  url: string,
  options: ConnectionOptions,
): Promise<MysqlConnection> {
  const settings = mysqlTlsSettings(url);
  // Without TLS, MySQL's first login encrypts the password with a key that the server hands out.
  const plain = { ...options, uri: settings?.url ?? url, allowPublicKeyRetrieval: true };
  if (!settings || settings.mode === 'disabled') return connect(plain);
  const secure = { ...plain, ssl: await sslOptions(settings) };
  if (settings.mode !== 'preferred') return connect(secure);
  try {
    if (!withoutTls.has(url)) return await connect(secure);
  } catch (error) {
    if (!/^HANDSHAKE_(NO_SSL|SSL)/.test((error as driver.QueryError).code)) throw error;
    withoutTls.add(url);
  }
  return connect(plain).catch((error: unknown) => {
    // The server may require TLS by now, so try it on the next connection.
    withoutTls.delete(url);
    throw error;
  });
}

async function sslOptions({ mode, files }: TlsSettings): Promise<SslOptions> {
  const [ca, cert, key] = await Promise.all(
    [files.ca, files.cert, files.key].map(async (path) => path && readFile(path, 'utf8')),
  ).catch((error: Error) => {
    // This code marks the error as permanent, so it is not retried.
    throw Object.assign(error, { code: 'CERT_FILE' });
  });
  const verifyIdentity = mode === 'verify_identity';
  return { ca, cert, key, verifyIdentity, rejectUnauthorized: verifyIdentity || !!ca };
}

async function connect(options: ConnectionOptions): Promise<MysqlConnection> {
  const connection = driver.createConnection(options) as MysqlConnection;
  // For an IP address the driver sets no TLS host, and would verify the certificate as "localhost".
  Object.assign(connection.stream, { _host: connection.config.host });
  connection.on('error', () => {});
  try {
    await connection.promise().connect();
    return connection;
  } catch (error) {
    connection.destroy();
    throw error;
  }
}
