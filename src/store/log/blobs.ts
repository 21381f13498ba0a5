import { sql } from 'kysely';
import { SkillrailError } from '../../core/errors.js';
import { sha256, type Hash } from '../../core/hash.js';
import type { Json } from '../../core/json.js';
import { parseJson, stringifyJson } from '../../core/json-text.js';
import { rowInserter } from '../db/insert-rows.js';
import type { Db, Tables } from '../db/schema.js';
import { statement } from '../db/statement.js';

const findBlob = statement((db, { hash }: { hash: Hash }) =>
  db.selectFrom('blobs').select('content').where('hash', '=', hash).limit(sql.lit(1)),
);

/** Content kept beside the log, so that it can be dropped while the chain stays whole. */
export interface Blob {
  hash: Hash;
  content: Uint8Array;
}

export function bytesBlob(content: Uint8Array): Blob {
  return { hash: sha256(content), content };
}

export function jsonBlob(value: Json | object): Blob {
  return bytesBlob(Buffer.from(stringifyJson(value)));
}

export function parseBlob<T>(content: Uint8Array): T {
  return parseJson(new TextDecoder().decode(content)) as T;
}

export const insertBlobRows = rowInserter('blobs', { ignoreDuplicates: true });

export function blobRows(stream: string, blobs: Blob[]): Tables['blobs'][] {
  return blobs.map(({ hash, content }) => ({ hash, stream, content }));
}

export function insertBlobs(db: Db, stream: string, blobs: Blob[]): Promise<void> {
  return insertBlobRows(db, blobRows(stream, blobs));
}

export class Blobs {
  readonly #db: Db;

  constructor(db: Db) {
    this.#db = db;
  }

  /** Checks the content against its hash, so that a run gets exactly what was approved or pinned. */
  async bytes(hash: Hash): Promise<Uint8Array> {
    const [row] = (await findBlob(this.#db, { hash })).rows;
    if (row && sha256(row.content) === hash) return row.content;
    throw new SkillrailError(
      'not_found',
      `Stored content ${hash.slice(0, 12)} is ${row ? 'damaged' : 'missing'}.`,
      {
        fix: 'Restore the state file from a backup.',
      },
    );
  }

  async json<T = Json>(hash: Hash): Promise<T> {
    return parseBlob<T>(await this.bytes(hash));
  }
}
