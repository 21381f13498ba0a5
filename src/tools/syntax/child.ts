import type { Snippet, SyntaxFault } from '../../core/syntax.js';
import { serve } from '../../sandbox/serve.js';

const MOST_BYTES = 1024 ** 3;

serve(
  async (snippet: Snippet) => ({ fault: await faultIn(snippet) }),
  () => MOST_BYTES,
);

// Each parser is loaded at its first use.
async function faultIn(snippet: Snippet): Promise<SyntaxFault | undefined> {
  if (snippet.kind === 'code')
    return (await import('./code.js')).faultInCode(snippet.text, snippet.language);
  if (snippet.kind === 'script')
    return (await import('./script.js')).faultInScript(snippet.text, snippet.name);
  return (await import('./sql.js')).faultInSql(snippet.text, snippet.kind, snippet.dialects);
}
