import type { Figure } from '../../core/figure.js';
import type { Quote } from '../sources/texts.js';

/** The result of checking one figure. */
export type Finding = Pick<Figure, 'verdict' | 'cells' | 'calculation'> & {
  /** What the data says instead. */
  correction?: string;
};

export function quoted({ source, text }: Quote): Finding {
  return { verdict: 'traced', cells: [{ source: source.name, step: source.step, value: text }] };
}

export function contradicted(correction: string): Finding {
  return { verdict: 'contradicted', cells: [], correction };
}

export function untraced(correction?: string): Finding {
  return { verdict: 'untraced', cells: [], correction };
}
