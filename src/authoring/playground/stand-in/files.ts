import { randomUUID } from 'node:crypto';
import { extname } from 'node:path';
import type { SharedFile } from './protocol.js';
import { refuse } from './refusal.js';
import type { Workspace } from './workspace.js';

const MIME_TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.csv': 'text/csv',
  '.html': 'text/html',
  '.json': 'application/json',
  '.log': 'text/plain',
  '.md': 'text/markdown',
  '.pdf': 'application/pdf',
  '.txt': 'text/plain',
};

export interface StoredFile extends SharedFile {
  content: Buffer;
}

interface Upload {
  name: string;
  ticket: string;
  content?: Buffer;
}

/** Slack's three-step upload: reserve, send the bytes, complete. */
export class Files {
  readonly #workspace: Workspace;
  readonly #uploads = new Map<string, Upload>();
  readonly #completed = new Map<string, StoredFile>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  reserve(name: string): { file_id: string; upload_url: string } {
    const id = this.#workspace.newId('F');
    const ticket = randomUUID();
    this.#uploads.set(id, { name, ticket });
    return { file_id: id, upload_url: `${this.#workspace.url}/upload/${ticket}` };
  }

  receive(ticket: string, content: Buffer): void {
    const upload = [...this.#uploads.values()].find((candidate) => candidate.ticket === ticket);
    if (!upload) refuse('file_not_found');
    upload.content = content;
  }

  /** Completes an upload. A second call for the same file is refused. */
  complete(id: string, title?: string): SharedFile {
    const { name, content } =
      this.#uploads.get(id) ?? refuse('file_not_found', `${id} is unknown or already complete`);
    if (!content?.length) refuse('file_not_found', `nothing was uploaded for ${id}`);
    const url = `${this.#workspace.url}/files/${id}/${encodeURIComponent(name)}`;
    const file = {
      id,
      name,
      title: title ?? name,
      mimetype: MIME_TYPES[extname(name).toLowerCase()] ?? 'application/octet-stream',
      size: content.length,
      url_private: url,
      permalink: url,
    };
    this.#uploads.delete(id);
    this.#completed.set(id, { ...file, content });
    return file;
  }

  find(id: string): StoredFile | undefined {
    return this.#completed.get(id);
  }
}
