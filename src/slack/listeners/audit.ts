import type { Actor } from '../../core/people.js';
import { parseAuditQuery } from '../../insights/audit/index.js';
import { auditListMessage, auditRecordMessage, MOST_RECORDS } from '../views/audit.js';
import type { Message } from '../views/text.js';
import { plainWords } from './arguments.js';
import type { ListenerContext } from './interaction.js';

/** One record for an id, or else those that match the filters. */
export async function auditCommand(
  { service }: ListenerContext,
  actor: Actor,
  text: string,
): Promise<Message> {
  const words = plainWords(text);
  const [first = ''] = words;
  if (words.length === 1 && !first.includes('='))
    return auditRecordMessage(await service.audit.show(first, actor));
  const query = parseAuditQuery(words);
  const limit = Math.min(query.limit ?? MOST_RECORDS, MOST_RECORDS);
  return auditListMessage(await service.audit.search({ ...query, limit }, actor));
}
