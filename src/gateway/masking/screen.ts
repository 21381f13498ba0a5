import { RE2JS } from 're2js';
import { mapStrings, type Json } from '../../core/json.js';
import { REDACTED, type Secrets } from '../../core/secrets/index.js';
import { Withheld } from '../operation.js';
import { blankEscapes } from './escapes.js';
import { PLACEHOLDER, SECRET } from './placeholders.js';
import { secretlintFinding } from './secretlint.js';

/** The last check of a masked payload before it is sent. Its errors never quote what they found. */
export class Screen {
  readonly #block: RE2JS[];
  readonly #secrets: Secrets;

  constructor(block: string[], secrets: Secrets) {
    this.#block = block.map((pattern) => RE2JS.compile(pattern));
    this.#secrets = secrets;
  }

  /** The reason to block the payload, if there is one. */
  async objection(original: Json, masked: Json): Promise<Withheld | undefined> {
    const outgoing = readingsOf(masked);
    const texts = [...new Set([...readingsOf(original), ...outgoing])];
    const blocked = this.#block.findIndex((pattern) =>
      texts.some((text) => pattern.matcher(text).find()),
    );
    if (blocked >= 0) {
      return new Withheld(
        'denied',
        `The model call was stopped: its text matches pattern ${blocked + 1} of masking.block.`,
        { fix: 'Leave that text out of the prompt, or give the step a "fallback".' },
      );
    }

    const rule =
      (await secretlintFinding(withoutMarkers(outgoing.join('\n')))) ??
      (this.#secrets.redact(masked) === masked ? undefined : 'built-in');
    if (!rule) return undefined;
    return new Withheld(
      'denied',
      `The model call was stopped: after masking, the "${rule}" rule still found a secret in it.`,
      { fix: 'Leave the secret out of the prompt, or add its shape to masking.patterns.' },
    );
  }
}

/** Every string in a value, both as written and with its escapes blanked. */
function readingsOf(value: Json): string[] {
  const readings = new Set<string>();
  mapStrings(value, (text) => {
    readings.add(text).add(blankEscapes(text));
    return text;
  });
  return [...readings];
}

/** secretlint would report a marker in a URL's password position as a password. */
function withoutMarkers(text: string): string {
  return text
    .replaceAll(REDACTED, ' ')
    .replace(PLACEHOLDER, (placeholder, kind) => (kind === SECRET ? ' ' : placeholder));
}
