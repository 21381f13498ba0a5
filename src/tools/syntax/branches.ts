import type { Template } from '../../language/index.js';

type Piece = Template['pieces'][number];

/** A run of pieces and blocks: the whole template, or one branch of a block. */
interface Branch {
  nodes: (Piece | Branch[])[];
  repeats: boolean;
}

/** Picks one of this many alternatives, by index. */
type Choose = (ways: number) => number;

const MOST_WAYS = 512;

/**
 * Ways that a template's blocks may come out, whatever their conditions, with each loop going
 * round up to twice. If there are too many to list, they are a sample that is always the same.
 */
export function waysThrough(template: Template): { ways: Piece[][]; isComplete: boolean } {
  const root = nest(trimmed(template.pieces));
  const ways: Piece[][] = [];
  for (let path: number[] | undefined = []; path;) {
    if (ways.length === MOST_WAYS) return { ways: sample(root), isComplete: false };
    const taken: { way: number; ways: number }[] = [];
    const planned: number[] = path;
    ways.push(
      walk(root, (count) => {
        const way = planned[taken.length] ?? 0;
        taken.push({ way, ways: count });
        return way;
      }),
    );
    // Counts on like an odometer: the last choice that has another way takes it.
    const last = taken.findLastIndex(({ way, ways: count }) => way + 1 < count);
    path =
      last === -1
        ? undefined
        : taken.slice(0, last + 1).map(({ way }, at) => way + Number(at === last));
  }
  return { ways, isComplete: true };
}

function sample(root: Branch): Piece[][] {
  let seed = 1;
  const atRandom: Choose = (count) => (seed = (seed * 48_271) % 2_147_483_647) % count;
  const choosers: Choose[] = [() => 0, (count) => count - 1];
  return Array.from({ length: MOST_WAYS }, (_, at) => walk(root, choosers[at] ?? atRandom));
}

function walk({ nodes }: Branch, choose: Choose): Piece[] {
  return nodes.flatMap((node) => {
    if (!Array.isArray(node)) return [node];
    const branch = node[choose(node.length)] as Branch;
    const isTwice = branch.repeats && choose(2) === 1;
    return [...walk(branch, choose), ...(isTwice ? walk(branch, choose) : [])];
  });
}

function nest(pieces: Piece[]): Branch {
  const root: Branch = { nodes: [], repeats: false };
  const open: { branches: Branch[]; hasElse: boolean }[] = [];
  for (const piece of pieces) {
    const block = open.at(-1);
    const { nodes } = block?.branches.at(-1) ?? root;
    if (piece.kind === 'open') {
      const branches = [{ nodes: [], repeats: piece.block.name === 'each' }];
      nodes.push(branches);
      open.push({ branches, hasElse: false });
    } else if (piece.kind === 'else' && block) {
      block.branches.push({ nodes: [], repeats: piece.block?.name === 'each' });
      block.hasElse = !piece.block;
    } else if (piece.kind === 'close') {
      if (!block?.hasElse) block?.branches.push({ nodes: [], repeats: false });
      open.pop();
    } else if (piece.kind !== 'comment') nodes.push(piece);
  }
  return root;
}

/** The pieces, without the white space that a `~` removes. */
function trimmed(pieces: Piece[]): Piece[] {
  return pieces.map((piece, at) => {
    if (piece.kind !== 'text') return piece;
    const [before, after] = [pieces[at - 1], pieces[at + 1]];
    const rest =
      before?.kind !== 'text' && before?.trimsAfter ? piece.text.trimStart() : piece.text;
    return {
      kind: 'text',
      text: after?.kind !== 'text' && after?.trimsBefore ? rest.trimEnd() : rest,
      offset: piece.offset + piece.text.length - rest.length,
    };
  });
}
