import { invalidInput, SkillrailError } from '../../core/errors.js';
import { shorten } from '../../core/text.js';
import { count } from '../../core/wording.js';
import { readInputValue } from '../inputs/value.js';
import { mustBeGiven, type Input, type Skill } from '../skill.js';
import { Line, type Decode, type Taken } from './line.js';
import { inputInside, inputMeant, inputNamed, noSuchInput } from './names.js';
import { asksForUsage, assertClosed, type Name, type Value } from './words.js';

// Punctuation alone, a name that could not be read as one, or a word in bold or italics.
const NO_VALUE = /^[\p{Pd}−ー:：,，、]+$|^[^/?<]*(?:[=＝]|[:：]$)|^(?:\*[^*]+\*|_[^_]+_)$/u;

/** The inputs that a typed line gives. Throws `invalid_input` where it could mean two things. */
export function readCommandLine(
  text: string,
  skill: Skill,
  decode?: Decode,
): Record<string, string> {
  const line = new Line(text, skill, decode);
  const prose = wholeLineInput(skill);
  const given = (prose && readIfQuoted(line, prose)) ?? new Reader(line, prose).read();
  return Object.fromEntries([...given].map(([{ name }, { value }]) => [name, value]));
}

/** The input that takes the whole line: the one required `text`, or a skill's only input. */
export function wholeLineInput({ inputs }: Skill): Input | undefined {
  const [only, second] = inputs.length === 1 ? inputs : inputs.filter(mustBeGiven);
  const isText = only?.type === 'text' || (only?.type === 'string' && inputs.length === 1);
  return isText && !second ? only : undefined;
}

/** In `"how many" 5` the quotes say where the text ends, and the other words are values. */
function readIfQuoted(line: Line, prose: Input): Map<Input, Taken> | undefined {
  try {
    const given = new Reader(line).read();
    const text = given.get(prose);
    const word = text && line.valueWord(text.next - 1);
    const isQuoted = word?.quote && line.decode(word.text, prose) === text?.value;
    const allFit = [...given].every(
      ([input, { value }]) => 'value' in readInputValue(input, value),
    );
    return isQuoted && allFit ? given : undefined;
  } catch (error) {
    if (error instanceof SkillrailError) return undefined;
    throw error;
  }
}

class Reader {
  readonly #line: Line;
  readonly #wholeLine: Input | undefined;
  readonly #given = new Map<Input, Taken>();
  /** The inputs that the line names, which positional words may not fill. */
  readonly #named: Set<Input | undefined>;
  #index = 0;
  /** The input that the words just read went to. */
  #last?: { input: Input; wasNamed: boolean };
  #hasUnnamed = false;

  constructor(line: Line, wholeLine?: Input) {
    this.#line = line;
    this.#wholeLine = wholeLine;
    this.#named = new Set(
      line.words.map((word, index) =>
        word.kind === 'name' && line.isPair(index) ? line.inputOf(word) : undefined,
      ),
    );
  }

  read(): Map<Input, Taken> {
    const { words, skill } = this.#line;
    for (let word = words[0]; word; word = words[this.#index]) {
      const free = skill.inputs.filter((it) => !this.#given.has(it) && !this.#named.has(it));
      const [next] = free;
      if (this.#wholeLine && !this.#given.has(this.#wholeLine)) {
        this.#readWholeLine(this.#wholeLine, free);
      } else if (next?.type === 'text' && free.length === 1 && this.#startsProse()) {
        if (word.kind === 'value') assertClosed(word);
        this.#give(next, this.#line.prose(next, this.#index, this.#line.nextPair(this.#index)));
      } else if (word.kind === 'name') this.#readNamed(word);
      else this.#readUnnamed(word, free);
    }
    return this.#given;
  }

  /** Whether free text starts here. `Decision: ship it` is text, unless an unset input has that name. */
  #startsProse(): boolean {
    const word = this.#line.words[this.#index];
    if (word?.kind !== 'name') return true;
    const input = this.#line.inputOf(word);
    return word.sign === ':' && !word.isDashed && (!input || this.#given.has(input));
  }

  /** Only pairs at the line's two ends name inputs. What lies between is text, as typed. */
  #readWholeLine(prose: Input, free: Input[]): void {
    const line = this.#line;
    const word = line.words[this.#index];
    if (word?.kind === 'name' && line.inputOf(word) === prose) {
      const from = ++this.#index;
      if (line.valueWord(from)?.quote) return this.#giveValue(prose, line.value(prose, from));
      if (!line.words[from]) return this.#give(prose, { value: '', next: from });
    } else if (word?.kind === 'name' && this.#leadsAsName(word, prose)) {
      return this.#readNamed(word);
    } else if (word?.kind === 'value' && free[0] && free[0] !== prose && this.#isPicked(free[0])) {
      return this.#giveValue(free[0], line.value(free[0], this.#index));
    }
    let end = this.#index + 1;
    while (!this.#areOnlyPairs(end, prose)) end++;
    this.#give(prose, line.prose(prose, this.#index, end));
  }

  /** Whether a leading word is a name. Before a `string`, which is rarely prose, a wrong name is refused. */
  #leadsAsName(word: Name, prose: Input): boolean {
    if (word.isDashed || this.#line.isPair(this.#index)) return true;
    if (prose.type === 'text') return false;
    if (word.sign === ':') return !!inputMeant(this.#line.skill, word.text);
    return word.end === this.#line.words[this.#index + 1]?.at;
  }

  /** Whether the word is plainly this input's value, and not the start of a sentence. */
  #isPicked(input: Input): boolean {
    const isMention = input.type === 'user' || input.type === 'channel';
    if (!isMention) return this.#line.phraseLength(input, this.#index) > 0;
    return /^<?[@#]/.test(this.#line.typed(this.#index, this.#index + 1));
  }

  #areOnlyPairs(from: number, prose: Input): boolean {
    const line = this.#line;
    let index = from;
    for (let word = line.words[index]; word; word = line.words[index]) {
      if (word.kind !== 'name') return false;
      const isStrayFlag = word.isDashed && prose.type !== 'text';
      if (!line.isPair(index) && !isStrayFlag) return false;
      const input = line.inputOf(word) ?? inputMeant(line.skill, word.text);
      index =
        (input && line.named(input, index)?.next) ?? index + (line.valueWord(index + 1) ? 2 : 1);
    }
    return true;
  }

  #readNamed(name: Name): void {
    const line = this.#line;
    const input = line.inputOf(name);
    if (!input) throw noSuchInput(line.skill, name.text);
    if (this.#given.has(input))
      throw invalidInput(`${input.name} is given twice.`, 'Give it once.');
    const taken = line.named(input, this.#index);
    if (!taken) throw invalidInput(`${input.name} has no value.`, `Type ${input.name}=VALUE.`);
    this.#index++;
    const isProse = input.type === 'text' && !line.valueWord(this.#index)?.quote;
    if (isProse) this.#give(input, taken);
    else this.#giveValue(input, taken);
    this.#last = { input, wasNamed: true };
  }

  #readUnnamed(word: Value, free: Input[]): void {
    const line = this.#line;
    const input = this.#inputFor(free);
    const typed = shorten(line.decode(word.text), 80);
    if (!input) {
      throw invalidInput(
        `${line.skill.name} takes ${count(line.skill.inputs.length, 'input')}, so "${typed}" is one too many.`,
        'Put quotes around a value that has spaces.',
      );
    }
    if (!word.quote && line.phraseLength(input, this.#index) === 0) {
      this.#assertIsValue(word, typed);
      this.#assertIsApart(input, typed);
    }
    this.#giveValue(input, line.value(input, this.#index));
    this.#hasUnnamed = true;
  }

  /** The next input in order, unless the words are the label of another one's option. */
  #inputFor(free: Input[]): Input | undefined {
    const lengths = free.map((input) => this.#line.phraseLength(input, this.#index));
    const longest = Math.max(...lengths);
    const [first] = free;
    const [labelled, rival] = free.filter((_, index) => lengths[index] === longest);
    if (longest > 1) return labelled;
    return first && longest === 1 && !rival && !this.#line.fits(first, this.#index)
      ? labelled
      : first;
  }

  #assertIsValue({ text }: Value, typed: string): void {
    const named = this.#line.valueWord(this.#index + 1) && inputNamed(this.#line.skill, text);
    if (!named && !asksForUsage(text) && !NO_VALUE.test(text)) return;
    throw invalidInput(
      `"${typed}" does not look like a value.`,
      `Give an input as ${named ? named.name : 'name'}=VALUE. If it is a value, put quotes around it.`,
    );
  }

  /** In `services=pay cart` and `pay, cart`, the last word may be meant for the input before. */
  #assertIsApart(input: Input, typed: string): void {
    const { inputs } = this.#line.skill;
    const before = this.#line.valueWord(this.#index - 1);
    const last = this.#last;
    if (!last || !before || before.quote || mustBeGiven(input)) return;
    if (!takesAnyWord(input) || !takesAnyWord(last.input)) return;
    const isListed = last.input.type === 'list' && this.#given.get(last.input)?.value.includes(',');
    const isOutOfTurn = this.#hasUnnamed || inputs.indexOf(input) > inputs.indexOf(last.input);
    if (last.wasNamed ? isListed || !isOutOfTurn : !before.hasComma) return;
    const joined = last.input.type === 'list' ? 'put a comma before it' : 'put quotes around both';
    throw invalidInput(
      `"${typed}" could be part of ${last.input.name}, or be ${input.name}.`,
      `For ${last.input.name}, ${joined}. Otherwise type ${input.name}=${typed}.`,
    );
  }

  #giveValue(input: Input, taken: Taken): void {
    for (let index = this.#index; index < taken.next; index++) {
      const word = this.#line.words[index] as Value;
      assertClosed(word);
      if (input.type === 'list' && !word.quote && /^\[["'“‘]/.test(word.text)) {
        throw invalidInput(`${input.name} takes no JSON.`, `Type ${input.name}=a,b.`);
      }
      const stuck = word.quote ? undefined : inputInside(this.#line.skill, word.text);
      if (!stuck) continue;
      throw invalidInput(
        `"${shorten(this.#line.decode(word.text), 80)}" has ${stuck.name}= inside it.`,
        `Type ${stuck.name}=VALUE as a word of its own. If it is all one value, put quotes around it.`,
      );
    }
    this.#give(input, taken);
  }

  #give(input: Input, taken: Taken): void {
    this.#given.set(input, taken);
    this.#index = taken.next;
    this.#last = { input, wasNamed: false };
  }
}

function takesAnyWord({ type, options, allowOther }: Input): boolean {
  return (type === 'string' || type === 'list') && (!options || allowOther);
}
