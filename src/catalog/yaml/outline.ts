import {
  EVENT_ID,
  getScalarValue,
  load,
  SCALAR_STYLE,
  type Event,
  type ScalarEvent,
} from 'js-yaml';
import type { SourceFile } from '../source-file.js';
import { curlyQuotes, unquotedHash, unquotedTemplate } from './pitfalls.js';

/** Where a YAML value was written. js-yaml makes the values; this mirrors their structure. */
export interface Outline {
  start: number;
  scalar?: ScalarEvent;
  /** By key, or for a list by index. */
  children: Map<string, { keyStart: number; outline: Outline }>;
  /** Roughly its length with every alias written out. */
  size: number;
  /** Its error is already reported, so later ones on it are suppressed. */
  reported?: true;
}

export class OutlineReader {
  private position = 0;
  /** Where the latest scalar ended. An empty value has no offset of its own. */
  private end = 0;
  private readonly anchors = new Map<string, Outline>();
  /** Set when the events cannot be turned into plain data. */
  unusable = false;

  constructor(
    private readonly file: SourceFile,
    private readonly events: Event[],
  ) {}

  read(): Outline {
    const event = this.events[this.position++];
    if (!event || event.type === EVENT_ID.POP) throw new Error('The YAML events ended early.');
    if (event.type === EVENT_ID.DOCUMENT) return this.read();
    const anchor = this.file.text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) return this.alias(anchor, event.anchorStart - 1);

    this.anchors.delete(anchor);
    const outline =
      event.type === EVENT_ID.SCALAR
        ? this.scalar(event)
        : this.collection(event.start, event.type === EVENT_ID.MAPPING);
    if (anchor) this.anchors.set(anchor, outline);
    return outline;
  }

  private alias(name: string, start: number): Outline {
    this.end = start + name.length + 1;
    const anchored = this.anchors.get(name);
    if (anchored) return anchored;
    this.refuse(
      `*${name} refers to no finished &${name} above it. If it is text, put it in quotes.`,
      start,
    );
    return { start, children: new Map(), size: 1 };
  }

  private scalar(scalar: ScalarEvent): Outline {
    if (scalar.valueStart < 0) return this.emptyValue();
    const { valueStart: start, valueEnd } = scalar;
    const outline: Outline = { start, scalar, children: new Map(), size: valueEnd - start + 1 };
    this.end = valueEnd;
    if (scalar.style !== SCALAR_STYLE.PLAIN) return outline;

    const text = this.file.text.slice(start, valueEnd);
    if (/^[“”‘’].*[“”‘’]$/s.test(text)) {
      this.file.error(curlyQuotes, start);
      return { ...outline, reported: true };
    }
    const lost = this.matchAtEnd(/ (#[^\s#]+)/y)?.[1];
    if (lost && Number.isNaN(Number(text))) this.file.warn(unquotedHash(lost), valueEnd + 1);
    return outline;
  }

  private emptyValue(): Outline {
    const [gap = '', lost] = this.matchAtEnd(/["']?\s*(?::\s*\n\s*-|[:-])(?: +(#[^\s#]+))?/y) ?? [];
    this.end += gap.length;
    const outline = { start: this.end - (lost?.length ?? 0), children: new Map(), size: 1 };
    if (!lost) return outline;
    this.file.error(unquotedHash(lost), outline.start);
    return { ...outline, reported: true };
  }

  private collection(start: number, isMapping: boolean): Outline {
    const outline: Outline = { start, children: new Map(), size: 1 };
    const merged: Outline[] = [];
    while (this.events[this.position]?.type !== EVENT_ID.POP) {
      const key = isMapping ? this.read() : undefined;
      const child = this.read();
      const name = key ? this.nameOf(key, outline) : String(outline.children.size);
      outline.size += child.size;
      if (name === '<<') merged.push(child);
      else outline.children.set(name, { keyStart: (key ?? child).start, outline: child });
    }
    this.position++;
    for (const [name, child] of merged.flatMap(mergedChildren)) {
      if (!outline.children.has(name)) outline.children.set(name, child);
    }
    return outline;
  }

  private nameOf(key: Outline, mapping: Outline): string {
    if (!key.scalar) {
      const isTemplate = this.file.text.startsWith('{{', mapping.start);
      this.refuse(isTemplate ? unquotedTemplate : 'A key must be plain text.', mapping.start);
      return '';
    }
    const name = getScalarValue(this.file.text, key.scalar);
    const earlier = mapping.children.get(name);
    if (earlier) {
      const { line } = this.file.lineAt(earlier.keyStart);
      this.file.error(
        `"${name}" is a duplicate key: line ${line} already sets it. Remove one, or start a new list item with "- ".`,
        key.start,
      );
    }
    return name;
  }

  private matchAtEnd(sticky: RegExp): RegExpExecArray | null {
    sticky.lastIndex = this.end;
    return sticky.exec(this.file.text);
  }

  private refuse(message: string, offset: number): void {
    this.unusable = true;
    this.file.error(message, offset);
  }
}

/** `<<` takes a map, or a list of maps. */
function mergedChildren(source: Outline): [string, { keyStart: number; outline: Outline }][] {
  const maps = source.children.has('0')
    ? [...source.children.values()].map(({ outline }) => outline)
    : [source];
  return maps.flatMap((map) => [...map.children]);
}

/**
 * For each character of a scalar's value, its offset in the file. Indentation and folding only
 * change white space, so the other characters line up one to one once escapes are read.
 */
export function alignScalar(source: string, scalar: ScalarEvent): number[] {
  const unit =
    scalar.style === SCALAR_STYLE.DOUBLE_QUOTED
      ? /\\(?:x.{2}|u.{4}|U.{8}|.)|\S/gs
      : scalar.style === SCALAR_STYLE.SINGLE_QUOTED
        ? /''|\S/g
        : /\S/g;
  const visible: number[] = [];
  for (const match of source.slice(scalar.valueStart, scalar.valueEnd).matchAll(unit)) {
    const [written] = match;
    const isEscape = written.length > 1 && written.startsWith('\\');
    const length = isEscape ? String(load(`"${written.replace('\n', ' ')}"`)).trim().length : 1;
    visible.push(...Array<number>(length).fill(scalar.valueStart + match.index));
  }
  let next = 0;
  return getScalarValue(source, scalar)
    .split('')
    .map((character) =>
      /\S/.test(character)
        ? (visible[next++] ?? scalar.valueStart)
        : (visible[next - 1] ?? scalar.valueStart - 1) + 1,
    );
}
