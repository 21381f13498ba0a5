/** The part of secretlint's rule interface that its recommended rules use on plain text. */
interface Rule {
  meta: { id: string };
  create(
    context: { createTranslator(): () => void; report(): void },
    options: { enableIDScanRule: boolean },
  ): { file(source: { content: string; filePath: string; ext: string }): void | Promise<void> };
}

const PREFIX = '@secretlint/secretlint-rule-';
/** This rule would let `secretlint-disable` in a text turn off the others. */
const OBEYS_COMMENTS = `${PREFIX}filter-comments`;

let preset: Promise<{ rules: unknown }> | undefined;

/**
 * The name of the first secretlint rule that finds a secret. Calls the rules directly, because
 * `lintSource` leaks a profile of every call.
 */
export async function secretlintFinding(content: string): Promise<string | undefined> {
  preset ??= import('@secretlint/secretlint-rule-preset-recommend');
  for (const rule of (await preset).rules as Rule[]) {
    if (rule.meta.id === OBEYS_COMMENTS) continue;
    let found = false;
    const context = { createTranslator: () => () => {}, report: () => void (found = true) };
    await rule
      .create(context, { enableIDScanRule: true })
      .file({ content, filePath: 'payload.txt', ext: '.txt' });
    if (found) return rule.meta.id.replace(PREFIX, '');
  }
  return undefined;
}
