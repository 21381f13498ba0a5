import { SkillrailError } from '../../core/errors.js';
import type { Json } from '../../core/json.js';
import { REDACTED, type Secrets } from '../../core/secrets/index.js';
import type { SqlFacts } from '../../core/sql.js';
import { listOf } from '../../core/wording.js';
import { needsPerson, type ApprovalNeeds } from '../approval-needs.js';
import type { RunScope } from '../call.js';
import type { Operation } from '../operation.js';

/** The sources whose inputs someone chose. Alerts are exempt: a page must go out regardless. */
const CHOSEN_INPUTS = ['slack', 'cli', 'api', 'mcp'];

/** Refuses a call that redaction would change from what a person requested or approves. */
export async function assertExact(
  secrets: Secrets,
  run: RunScope,
  operation: Operation,
  { sql, needs }: { sql?: SqlFacts; needs: ApprovalNeeds },
): Promise<void> {
  if (operation.effect === 'write' && !operation.exempt)
    await assertNothingLost(run, operation, sql);
  if (needsPerson(needs)) assertShowable(secrets, operation);
}

/** An approval binds to the redacted arguments, so it is exact only if redaction leaves them whole. */
function assertShowable(secrets: Secrets, { name, arguments: args }: Operation): void {
  if (secrets.redact(args) === args) return;
  throw new SkillrailError(
    'denied',
    `The arguments of ${name} hold a secret, so nobody can be shown the exact call to approve it.`,
    { fix: "Keep the secret in a connector's settings, or in a variable that a script inherits." },
  );
}

/** Refuses a write that would store the redaction marker in place of a real value. */
async function assertNothingLost(
  { journal }: RunScope,
  { name, arguments: args }: Operation,
  sql: SqlFacts | undefined,
): Promise<void> {
  if (!holdsMarker(args)) return;
  const { inputs, via } = journal.state.requested;
  const typed = CHOSEN_INPUTS.includes(via) ? await journal.read(inputs) : null;
  const lost = Object.entries(typed ?? {}).filter(([, value]) => holdsMarker(value as Json));
  if (lost.length > 0) {
    const names = listOf(lost.map(([input]) => `"${input}"`));
    throw new SkillrailError(
      'denied',
      `What was given as ${names} looks like a secret and was not kept, so ${name} would write ${REDACTED} in its place.`,
      { fix: 'Run the skill again without the secret.' },
    );
  }
  if (sql) {
    throw new SkillrailError(
      'denied',
      `A value for ${name} looked like a secret and was not kept, so the database would get ${REDACTED} in its place.`,
      { fix: 'Leave that value out of the write.' },
    );
  }
  if (name === 'file_write' && (await hasReadRedactedFile(journal))) {
    throw new SkillrailError(
      'denied',
      `A file that the run read holds a secret, which was not kept, so ${name} would write ${REDACTED} in its place.`,
      { fix: 'Read it with "as: file" to copy it whole, or edit it with a script.' },
    );
  }
}

async function hasReadRedactedFile(journal: RunScope['journal']): Promise<boolean> {
  for (const { started, finished } of journal.state.calls.values()) {
    if (
      started.tool === 'file_read' &&
      finished &&
      holdsMarker(await journal.read(finished.result))
    )
      return true;
  }
  return false;
}

function holdsMarker(value: Json): boolean {
  return JSON.stringify(value).includes(REDACTED);
}
