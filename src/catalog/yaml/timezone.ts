import { didYouMean } from '../../core/wording.js';
import type { Written } from '../source-file.js';

export function readTimezone(node: Written | undefined): string | undefined {
  if (!node) return undefined;
  try {
    new Intl.DateTimeFormat('en', { timeZone: node.text }).format();
  } catch {
    const hint = didYouMean(node.text, Intl.supportedValuesOf('timeZone'));
    node.error(`This is not a time zone. ${hint ?? 'Use a name such as Asia/Seoul or UTC.'}`);
  }
  return node.text;
}
