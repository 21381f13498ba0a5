import {
  evaluate,
  LanguageError,
  parseExpression,
  parseTemplate,
  renderText,
} from '../../src/language/index.js';

export const seeded = { seed: 20261225, numRuns: 500 };

export const valueOf = (source, scope = {}) => evaluate(parseExpression(source), scope);
export const render = (source, scope = {}) => renderText(parseTemplate(source), scope);

export function faultOf(action) {
  try {
    action();
  } catch (error) {
    if (error instanceof LanguageError) return error;
    throw error;
  }
  throw new Error('Nothing was refused.');
}
