export {
  OutOfWork,
  sizeUpTo,
  TooLarge,
  withAllowance,
  type Allowance,
} from './runtime/allowance.js';
export { bindCode, type BoundCode } from './code/bind.js';
export { LanguageError } from './runtime/errors.js';
export { evaluate, holds } from './evaluate/evaluate.js';
export { filterNames } from './filters/index.js';
export { HOLE } from './evaluate/holes.js';
export { inspect, type Reference } from './evaluate/inspect.js';
export { parseJsonStart } from './evaluate/json-start.js';
export { markedScope } from './runtime/marked.js';
export { parseExpression } from './parse/parser.js';
export { printed, renderText, renderTextApart } from './evaluate/render.js';
export { valuesShown, type Cuts, type Shown } from './evaluate/shown.js';
export { thresholdsOf } from './evaluate/thresholds.js';
export { bindSql, bindTokens } from './sql/bind.js';
export { checkSql } from './sql/check.js';
export { blockCommentEnd, SQL_LETTER, SQL_SPACE, sqlGrammars } from './sql/grammar.js';
export { renderSql } from './sql/render.js';
export { showSql } from './sql/show.js';
export type { Expression } from './parse/ast.js';
export {
  isLiteral,
  parseCode,
  parseTemplate,
  soleExpression,
  type Template,
} from './parse/template.js';
export {
  isLiteralTree,
  parseValue,
  renderTree,
  templatesIn,
  type ValueTemplate,
} from './evaluate/tree.js';
export { toText, type Scope } from './runtime/values.js';
