import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { Config } from '../catalog/index.js';
import { invalidInput, unlessNotFound } from '../core/errors.js';
import { isObject, orderedObject, type Json, type JsonObject } from '../core/json.js';
import { parseJson } from '../core/json-text.js';
import { carryMarks } from '../core/marks/carry.js';
import { figuresIn, listMarkedFigures, showMarks, withoutMarks } from '../core/marks/show.js';
import { Secrets } from '../core/secrets/index.js';
import { Masker } from '../gateway/masking/masker.js';
import { personalValues } from '../gateway/masking/personal.js';
import { Placeholders } from '../gateway/masking/placeholders.js';
import { Screen } from '../gateway/masking/screen.js';
import type { Runs } from '../service/service.js';

/** The fields of a result that can quote a run's data. */
const DATA = ['requester', 'message', 'error', 'steps', 'artifacts', 'paused', 'writes', 'reply'];
const ROWS_AT_ONCE = 500;
const PLACEHOLDER = /<(?:EMAIL|PHONE|CARD|RRN|IP|HOST|NAME|ADDRESS|BIRTH|ID|CUSTOM)_\d+>/;

const MASKED =
  'Personal data and internal addresses are masked, as in <EMAIL_1>. A placeholder stands for one value in this result alone, and is no input.';
const WITHHELD =
  'The data is withheld, since it matches masking.block or still holds a secret. A person can read it with "skillrail runs show".';

/** An MCP client is a model, so its results get the same masking as the bot's own model calls. */
export class ClientMasking {
  readonly #masker: Masker;
  readonly #screen: Screen;
  readonly #runs: Runs;

  constructor({ config, runs }: { config: Config; runs: Runs }) {
    const secrets = new Secrets(config.secrets);
    this.#masker = new Masker(config.masking, secrets);
    this.#screen = new Screen(config.masking.block, secrets);
    this.#runs = runs;
  }

  text(words: string): string {
    return this.#masker.mask(words, new Placeholders());
  }

  async result({ structuredContent, isError }: CallToolResult): Promise<CallToolResult> {
    const document = parseJson(JSON.stringify(structuredContent)) as JsonObject;
    // Marks are added after masking, which would miss an address with a mark inside it.
    const { marked_reply: copy, error } = document;
    delete document.marked_reply;
    if (typeof error === 'string') document.error = withoutMarks(error);
    const fields = DATA.filter((field) => field in document);
    const data = fields.map((field) => document[field] ?? null);
    // A request that waited for Slack may have no run.
    const outputs = await this.#runs.outputs(document.run_id as string).catch(unlessNotFound);
    // The outputs still have their column names, which identify personal values in a prose reply.
    const sources = [outputs ?? null, document.reply ?? null];
    const table = new Placeholders();
    const mask = this.#masker.forData(table, personalValues(sources));
    const masked: Json[] = [];
    for (const value of data) masked.push(await inSlices(value, mask));
    const isWithheld = !!(await this.#screen.objection(data, masked));
    fields.forEach((field, index) => {
      document[field] = isWithheld ? emptied(data[index]) : (masked[index] ?? null);
    });
    const remark = isWithheld ? WITHHELD : Object.keys(table.counts()).length > 0 && MASKED;
    if (typeof error === 'string' && document.error === withoutMarks(error)) document.error = error;
    const marked = carryMarks(document.reply ?? null, copy);
    const figures = listMarkedFigures('the reply', figuresIn(marked));
    if (figures) document.marked_reply = showMarks(marked);
    const advice = figures && `${figures}. Show people marked_reply.`;
    document.note =
      [document.note as string | null, advice, remark].filter(Boolean).join(' ') || null;
    if (isWithheld) document.withheld = true;
    const text = JSON.stringify(document);
    return { content: [{ type: 'text', text }], structuredContent: document, isError };
  }
}

/** A placeholder in an input would be looked up or written instead of its value. */
export function assertNoPlaceholder(inputs: JsonObject): void {
  if (!PLACEHOLDER.test(JSON.stringify(inputs))) return;
  throw invalidInput(
    'An input is a placeholder from a masked result, not the value that it stands for.',
    'Ask the person for the value, or name the record by an id.',
  );
}

/** Yields between slices, since a reply may have 100,000 rows and Slack must still be answered. */
async function inSlices(value: Json, mask: (data: Json) => Json): Promise<Json> {
  if (Array.isArray(value) && value.length > ROWS_AT_ONCE) {
    const rows: Json[] = [];
    for (let start = 0; start < value.length; start += ROWS_AT_ONCE) {
      rows.push(...(mask(value.slice(start, start + ROWS_AT_ONCE)) as Json[]));
      await yieldToOthers();
    }
    return rows;
  }
  const isLong = (item: Json): boolean => Array.isArray(item) && item.length > ROWS_AT_ONCE;
  if (!isObject(value) || !Object.values(value).some(isLong)) return mask(value);
  const fields: [string, Json][] = [];
  for (const [key, item] of Object.entries(value))
    fields.push([mask(key) as string, await inSlices(item, mask)]);
  return orderedObject(fields);
}

function emptied(value: Json | undefined): Json {
  return Array.isArray(value) ? [] : null;
}
