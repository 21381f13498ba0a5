export type Child = Node | string | false | undefined | Child[];
type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => void)>;

/** The only way that the page makes elements. Strings become text nodes, so text is never HTML. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.replace(/^on/, ''), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, String(value));
  }
  element.append(...flatten(children));
  return element;
}

function flatten(child: Child): (Node | string)[] {
  if (Array.isArray(child)) return child.flatMap(flatten);
  return child ? [child] : [];
}

export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

let lastId = 0;
export function uniqueId(): string {
  return `id-${++lastId}`;
}

const renderedFrom = new WeakMap<Element, string>();

/** Renders a list, and reuses the elements of unchanged items so that they keep focus and input. */
export function reconcile<Item>(
  parent: Element,
  items: readonly Item[],
  render: (item: Item) => Element,
): void {
  const existing = new Map([...parent.children].map((child) => [renderedFrom.get(child), child]));
  const wanted = items.map((item) => {
    const source = JSON.stringify(item);
    const element = existing.get(source) ?? render(item);
    renderedFrom.set(element, source);
    return element;
  });
  const kept = new Set(wanted);
  for (const child of Array.from(parent.children)) if (!kept.has(child)) child.remove();
  wanted.forEach((element, index) => {
    if (parent.children[index] !== element)
      parent.insertBefore(element, parent.children[index] ?? null);
  });
}
