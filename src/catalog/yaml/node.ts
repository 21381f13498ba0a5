import { getScalarValue } from 'js-yaml';
import { isContainer, isObject, orderedObject, type Json } from '../../core/json.js';
import { toNumber, type LongNumber } from '../../core/numbers.js';
import type { SourceFile, Written } from '../source-file.js';
import { alignScalar, type Outline } from './outline.js';

type Fields<T> = Exclude<Extract<T, object>, unknown[] | LongNumber>;
type Item<T> = T extends (infer I)[] ? I : T;

const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

/**
 * A YAML value that knows where it was written. `T` is what `conform` has checked it to be. Parts
 * that failed are gone, so any key may be absent, and the rest can still be checked.
 */
export class YamlNode<T = Json> implements Written {
  private readonly children = new Map<string, YamlNode>();
  private readonly dropped = new Set<string>();
  private offsets: number[] | undefined;

  constructor(
    private readonly file: SourceFile,
    private readonly outline: Outline,
    private content: Json,
    /** Its key. A list's items have the list's key. */
    readonly name: string,
    private readonly keyStart = outline.start,
  ) {
    if (!isContainer(content)) return;
    const values = new Map(Object.entries(content));
    // The outline comes first because it has the keys in their written order.
    for (const key of new Set([...outline.children.keys(), ...values.keys()])) {
      const value = values.get(key);
      if (value === undefined) continue;
      const place = outline.children.get(key);
      const where = place?.outline ?? { start: outline.start, children: new Map(), size: 0 };
      const childName = Array.isArray(content) ? name : key;
      this.children.set(key, new YamlNode(file, where, value, childName, place?.keyStart));
    }
  }

  get value(): T {
    if (this.isList) return [...this.children.values()].map((item) => item.value) as T;
    if (typeof this.content === 'number' && DECIMAL.test(this.text))
      return toNumber(this.text) as T;
    if (!this.isMap) return this.content as T;
    return orderedObject([...this.children].map(([key, child]) => [key, child.value])) as T;
  }

  /** A scalar as text. A number keeps its spelling, so `1.10` and `007` lose nothing. */
  get text(): string {
    const { content, outline, file } = this;
    if (typeof content === 'number' && outline.scalar) {
      return getScalarValue(file.text, outline.scalar);
    }
    return content === null || isContainer(content) ? '' : String(content);
  }

  get isList(): boolean {
    return Array.isArray(this.content);
  }

  get isMap(): boolean {
    return isObject(this.content);
  }

  get line(): number {
    return this.file.lineAt(this.outline.start).line;
  }

  get<K extends keyof Fields<T> & string>(key: K): YamlNode<NonNullable<Fields<T>[K]>> | undefined {
    return this.children.get(key) as YamlNode<NonNullable<Fields<T>[K]>> | undefined;
  }

  /** The descendant at a path of keys and indexes. */
  at(...path: string[]): YamlNode | undefined {
    const [key, ...rest] = path;
    return key === undefined ? (this as unknown as YamlNode) : this.children.get(key)?.at(...rest);
  }

  /** A list's items. A lone value is a list of one, and an empty one a list of none. */
  items(): YamlNode<Item<T>>[] {
    const items = this.isList ? [...this.children.values()] : this.content === null ? [] : [this];
    return items as unknown as YamlNode<Item<T>>[];
  }

  texts(): string[] {
    return this.items().map((item) => item.text);
  }

  entries(): [string, YamlNode<Fields<T>[keyof Fields<T>]>][] {
    return [...this.children] as [string, YamlNode<Fields<T>[keyof Fields<T>]>][];
  }

  /** Every scalar at or under this node, with its path from here. */
  leaves(path: string[] = []): { path: string[]; node: YamlNode }[] {
    if (!this.isList && !this.isMap) return [{ path, node: this as unknown as YamlNode }];
    return [...this.children].flatMap(([key, child]) => child.leaves([...path, key]));
  }

  /** Whether the key was written, but with a faulty value. */
  lost(key: string): boolean {
    return this.dropped.has(key);
  }

  drop(key: string): void {
    this.children.delete(key);
    this.dropped.add(key);
  }

  rename(from: string, to: string): void {
    const child = this.children.get(from);
    this.children.delete(from);
    if (child) this.children.set(to, child);
  }

  replace(scalar: Json): void {
    this.content = scalar;
  }

  error(message: string, offset?: number): void {
    if (!this.outline.reported) this.file.error(message, this.locate(offset));
  }

  warn(message: string, offset?: number): void {
    if (!this.outline.reported) this.file.warn(message, this.locate(offset));
  }

  errorAtKey(message: string): void {
    this.file.error(message, this.keyStart);
  }

  warnAtKey(message: string): void {
    this.file.warn(message, this.keyStart);
  }

  private locate(offset = 0): number {
    const { scalar, start } = this.outline;
    if (!scalar) return start;
    this.offsets ??= alignScalar(this.file.text, scalar);
    return this.offsets[offset] ?? (this.offsets.at(-1) ?? start - 1) + 1;
  }
}
