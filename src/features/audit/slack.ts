import type { Actor } from '../../core/people.js';
import { plainWords } from '../../slack/listeners/arguments.js';
import type { SlackFeature } from '../../slack/listeners/interaction.js';
import type { Message } from '../../slack/views/text.js';
import type { Audit } from './audit.js';
import { parseAuditQuery } from './query.js';
import { auditListMessage, auditRecordMessage, MAX_RECORDS } from './views.js';

export function auditInSlack(audit: Audit): SlackFeature {
  return {
    subcommands: {
      audit: {
        help: [
          ['audit name=value', 'searches the audit trail, for admins: table=cards since=30d'],
          ['audit ID', "shows one run's audit record"],
        ],
        run: ({ actor }, text) => auditCommand(audit, actor, text),
      },
    },
  };
}

/** Shows one record for an id, or else searches by the filters. */
async function auditCommand(audit: Audit, actor: Actor, text: string): Promise<Message> {
  const words = plainWords(text);
  const [first = ''] = words;
  if (words.length === 1 && !first.includes('='))
    return auditRecordMessage(await audit.show(first, actor));
  const query = parseAuditQuery(words);
  const limit = Math.min(query.limit ?? MAX_RECORDS, MAX_RECORDS);
  return auditListMessage(await audit.search({ ...query, limit }, actor));
}
