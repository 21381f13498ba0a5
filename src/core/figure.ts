import type { Json } from './json.js';

/** An input of a model step: a value, or text such as its prompt or a log. */
export interface Source {
  /** The name that the skill uses, such as `products`. */
  name: string;
  /** The step that produced the value. */
  step?: string;
  value: Json;
}

/** Where in a source a figure comes from. */
export interface Citation {
  source: string;
  step?: string;
  /** Such as `Core`, `row 3` or `all 12 rows`. */
  row?: string;
  column?: string;
  /** The cell's value. Absent when several rows are cited together. */
  value?: string;
}

/** A number or date that an answer states, with the result of tracing it. */
export interface Figure {
  /** As written, such as `$4.5M` or `ninety`. */
  text: string;
  /** The keys that lead to the figure in a structured answer. Empty if the answer is text. */
  path: (string | number)[];
  /** The figure's offset in the text at `path`. */
  start: number;
  /** `contradicted`: the data says otherwise. `untraced`: nothing in the data accounts for it. */
  verdict: 'traced' | 'untraced' | 'contradicted';
  /** The cells that a traced figure comes from. */
  cells: Citation[];
  /** Such as `73 − 60`. */
  calculation?: string;
  /**
   * A sentence on why the figure is not traced and what the data says. It may quote other cells.
   */
  problem?: string;
}
