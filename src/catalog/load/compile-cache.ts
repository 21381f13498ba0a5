import { compileSkill, type CompiledSkill } from '../compile/skill.js';
import type { Vocabulary } from '../compile/vocabulary.js';
import type { Config } from '../config.js';
import { Findings } from '../diagnostic.js';
import type { SkillLocation } from '../files/discover.js';
import { filesOnDisk, type OpenFile } from '../files/skill-files.js';
import { SourceFile } from '../source-file.js';

export interface Compilation {
  compiled: CompiledSkill | undefined;
  /** The skill's nodes report here, in later checks too. */
  findings: Findings;
}

interface Entry extends Compilation {
  text: string;
  /** The files that the skill names, by the name as written. */
  named: Map<string, SourceFile>;
  /** Drops what the checks after the compile added to `findings`. */
  resetFindings(): void;
}

const caches = new WeakMap<Config, CompileCache>();

/**
 * Compiles a skill again only if its file, a file that it names, the config or a tool changed.
 * Loads under one config and its tools must not overlap, since they share each skill's findings.
 */
export class CompileCache {
  readonly #vocabulary: Vocabulary;
  readonly #entries = new Map<string, Entry>();

  private constructor(vocabulary: Vocabulary) {
    this.#vocabulary = vocabulary;
  }

  /** A reload keeps the config and the tools, as objects, unless they were edited. */
  static for(vocabulary: Vocabulary): CompileCache {
    const kept = caches.get(vocabulary.config);
    if (kept && areSame(kept.#vocabulary, vocabulary)) return kept;
    const cache = new CompileCache(vocabulary);
    caches.set(vocabulary.config, cache);
    return cache;
  }

  compile(location: SkillLocation): Compilation {
    const entry = this.#entries.get(location.file);
    if (!entry || !this.#isCurrent(entry, location)) return this.#compileAgain(location);
    entry.resetFindings();
    return entry;
  }

  /** Forgets the skills that are in none of these locations. */
  keepOnly(locations: SkillLocation[]): void {
    const files = new Set(locations.map(({ file }) => file));
    for (const file of this.#entries.keys()) if (!files.has(file)) this.#entries.delete(file);
  }

  #compileAgain(location: SkillLocation): Compilation {
    const findings = new Findings();
    const { file, open } = this.#read(location, findings);
    const named = new Map<string, SourceFile>();
    const openAndNote: OpenFile = (name) => {
      const opened = open(name);
      if (opened) named.set(name.text, opened);
      return opened;
    };
    const compiled = file && compileSkill(file, openAndNote, this.#vocabulary);
    // A skill with errors is not kept: the fix may be a file that does not exist yet.
    if (!file || findings.hasErrors) this.#entries.delete(location.file);
    else {
      const resetFindings = findings.checkpoint();
      const entry = { compiled, findings, text: file.text, named, resetFindings };
      this.#entries.set(location.file, entry);
    }
    return { compiled, findings };
  }

  /** Looks each name up again, since a new file in the skill's folder hides a shared one. */
  #isCurrent({ text, named }: Entry, location: SkillLocation): boolean {
    const ignored = new Findings();
    const { file, open } = this.#read(location, ignored);
    return (
      file?.text === text &&
      [...named].every(([name, before]) => {
        const now = open(new SourceFile(location.file, name, ignored));
        return now?.path === before.path && now.text === before.text;
      })
    );
  }

  #read(location: SkillLocation, findings: Findings): { file?: SourceFile; open: OpenFile } {
    const maxBytes = this.#vocabulary.config.limits.skill_bytes;
    return {
      file: SourceFile.read(location.file, maxBytes, findings),
      open: filesOnDisk({ ...location, maxBytes }, findings),
    };
  }
}

function areSame(a: Vocabulary, b: Vocabulary): boolean {
  return (
    a.stepKinds === b.stepKinds &&
    a.tools.size === b.tools.size &&
    [...a.tools].every(([name, tool]) => b.tools.get(name) === tool)
  );
}
