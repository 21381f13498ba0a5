import type { Template } from '../../language/index.js';

type Piece = Template['pieces'][number];

/** One way that a template may come out, and where each of its characters was written. */
export class Variant {
  readonly text: string;
  readonly pieces: Piece[];
  readonly #texts: string[];

  /** `hole` stands for each `{{ }}`. */
  constructor(pieces: Piece[], hole: string) {
    this.pieces = pieces;
    this.#texts = pieces.map((piece) => {
      if (piece.kind === 'text') return piece.text;
      return piece.kind === 'value' ? hole : '';
    });
    this.text = this.#texts.join('');
  }

  sourceOffset(position: number): number {
    let left = Math.min(position, this.text.trimEnd().length - 1);
    for (const [index, { length }] of this.#texts.entries()) {
      if (left < length) return (this.pieces[index]?.offset ?? 0) + Math.max(0, left);
      left -= length;
    }
    return 0;
  }
}
