import type { Connection, QueryError, RowDataPacket } from 'mysql2/promise';
import { zonedIso } from '../../../core/time.js';
import { unknownZone } from '../errors.js';
import { zoneSamples, hasOneOffset, tzName } from './zone.js';

const UNKNOWN_TIME_ZONE = 1298;

/**
 * Sets the session's time zone. Named zones need the server's zone tables. Without them, this uses
 * the server's system zone if it matches, or else today's offset.
 */
export async function setZone(client: Connection, zone: string): Promise<void> {
  const set = (name: string): Promise<boolean> =>
    client.query('SET time_zone = ?', [name]).then(
      () => true,
      (error: QueryError) => (error.errno === UNKNOWN_TIME_ZONE ? false : Promise.reject(error)),
    );
  if (await set(tzName(zone))) return;
  if (!hasOneOffset(zone)) {
    await set('SYSTEM');
    const agreements = zoneSamples(zone).map(
      ({ epochSeconds, shown }) => `FROM_UNIXTIME(${epochSeconds}) = '${shown}'`,
    );
    const [same] = await client.query<RowDataPacket[]>(
      `SELECT 1 FROM DUAL WHERE ${agreements.join(' AND ')}`,
    );
    if (same.length > 0) return;
  }
  // MariaDB takes no offset past +13:00.
  const offset = zonedIso(Date.now(), zone).slice(-'+00:00'.length);
  if (!(await set(offset))) throw unknownZone('MySQL', zone);
}
