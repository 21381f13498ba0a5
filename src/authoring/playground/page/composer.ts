import type { SlashCommand } from '../stand-in/protocol.js';
import { h, uniqueId } from './dom.js';

interface ComposerOptions {
  label: string;
  commands(): readonly SlashCommand[];
  /** The names that may follow an `@`. */
  mentions(): string[];
  /** Resolves to false if the text was not sent, and should be put back in the box. */
  send(text: string): Promise<boolean>;
}

const MENTION = /(?<!\S)@\S*$/;

/** A message box with `/` and `@` completion. It is built once, so no update disturbs a draft. */
export class Composer {
  readonly element: HTMLElement;
  readonly input: HTMLTextAreaElement;
  readonly #options: ComposerOptions;
  readonly #list = h('ul', {
    id: uniqueId(),
    class: 'suggestions',
    role: 'listbox',
    'aria-label': 'Completions',
    hidden: true,
  });
  readonly #usage = h('p', { class: 'usage' });
  #suggestions: SlashCommand[] = [];
  #selected = 0;

  constructor(options: ComposerOptions) {
    this.#options = options;
    this.input = h('textarea', {
      rows: 1,
      'aria-label': options.label,
      'aria-autocomplete': 'list',
      'aria-controls': this.#list.id,
      spellcheck: 'false',
    });
    this.input.addEventListener('input', () => this.#refresh());
    this.input.addEventListener('blur', () => this.#suggest([]));
    this.input.addEventListener('keydown', (event) => {
      // Enter also commits a Korean or Japanese syllable, which must not send the message.
      if (!event.isComposing && this.#handleKey(event)) event.preventDefault();
    });
    const send = h('button', { class: 'button primary', onclick: () => void this.#send() }, 'Send');
    this.element = h(
      'div',
      { class: 'composer' },
      this.#list,
      h('div', { class: 'box' }, this.input, send),
      this.#usage,
    );
  }

  /** Puts a command in the box, ready for its arguments, or finishes the mention being typed. */
  start({ command }: SlashCommand): void {
    const before = command.startsWith('@') ? this.input.value.replace(MENTION, '') : '';
    this.#setText(`${before}${command} `);
    this.input.focus();
  }

  #handleKey({ key, shiftKey }: KeyboardEvent): boolean {
    const suggestion = this.#suggestions[this.#selected];
    if (suggestion && (key === 'ArrowDown' || key === 'ArrowUp')) {
      const count = this.#suggestions.length;
      this.#suggest(
        this.#suggestions,
        (this.#selected + (key === 'ArrowDown' ? 1 : count - 1)) % count,
      );
    } else if (suggestion && key === 'Escape') {
      this.#suggest([]);
    } else if (
      suggestion &&
      (key === 'Tab' || (key === 'Enter' && suggestion.command !== this.input.value))
    ) {
      this.start(suggestion);
    } else if (key === 'Enter' && !shiftKey) {
      void this.#send();
    } else {
      return false;
    }
    return true;
  }

  async #send(): Promise<void> {
    const text = this.input.value.trim();
    if (!text) return;
    this.#setText('');
    if (!(await this.#options.send(text)) && !this.input.value) this.#setText(text);
  }

  #setText(text: string): void {
    this.input.value = text;
    this.#refresh();
  }

  #refresh(): void {
    const text = this.input.value;
    const commands = this.#options.commands();
    const matches = /^\/\S*$/.test(text)
      ? commands.filter(({ command }) => command.includes(text.slice(1)))
      : this.#mentionsFor(text);
    // An exact match must come first, or Enter would replace it with a longer name.
    const rank = ({ command }: SlashCommand): number =>
      command === text ? 0 : command.startsWith(text) ? 1 : 2;
    this.#suggest(matches.sort((a, b) => rank(a) - rank(b)));
    const current = commands.find(({ command }) => text.startsWith(`${command} `));
    this.#usage.replaceChildren(
      ...(current ? [h('strong', {}, current.command), ` ${current.usage_hint ?? ''}`] : []),
    );
  }

  #mentionsFor(text: string): SlashCommand[] {
    const typed = MENTION.exec(text)?.[0].toLowerCase();
    if (!typed) return [];
    return this.#options
      .mentions()
      .map((name) => ({ command: `@${name}` }))
      .filter(({ command }) => command.toLowerCase().startsWith(typed));
  }

  #suggest(suggestions: SlashCommand[], selected = 0): void {
    this.#suggestions = suggestions;
    this.#selected = selected;
    const options = suggestions.map((suggestion, index) =>
      h(
        'li',
        {
          id: uniqueId(),
          role: 'option',
          'aria-selected': String(index === selected),
          // `click` is too late: the box loses focus first, which closes the list.
          onmousedown: (event) => {
            event.preventDefault();
            this.start(suggestion);
          },
        },
        h('strong', {}, suggestion.command),
        ' ',
        h('span', {}, suggestion.usage_hint),
        h('small', {}, suggestion.description),
      ),
    );
    this.#list.replaceChildren(...options);
    this.#list.hidden = options.length === 0;
    this.input.setAttribute('aria-activedescendant', options[selected]?.id ?? '');
    options[selected]?.scrollIntoView({ block: 'nearest' });
  }
}
