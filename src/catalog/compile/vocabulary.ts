import type { ToolSpec } from '../../core/tool.js';
import { didYouMean } from '../../core/wording.js';
import type { Config } from '../config.js';
import type { Written } from '../source-file.js';
import { noSuch } from '../suggest.js';
import { gatedActions, type StepDefinition } from './step-definition.js';

const DATABASE_WRITES = ['database_insert', 'database_update', 'database_delete'];

/** The names that skills and policies may use: tools, actions and roles. */
export class Vocabulary {
  readonly tools: ReadonlyMap<string, ToolSpec>;

  constructor(
    readonly config: Config,
    tools: readonly ToolSpec[],
    /** Needed only to compile skills and policies. */
    readonly stepKinds: readonly StepDefinition[] = [],
  ) {
    this.tools = new Map(tools.map((tool) => [tool.name, tool]));
  }

  /** A project's tool keeps its name if a later release adds an action of that name. */
  kindOf(action: string): StepDefinition | undefined {
    if (this.tools.has(action)) return undefined;
    return this.stepKinds.find(({ actions }) => Object.hasOwn(actions, action));
  }

  /** The kind of a step whose action is a tool's name, or is unknown. */
  get shorthandKind(): StepDefinition {
    const kind = this.stepKinds.find((one) => 'shorthand' in one);
    if (!kind) throw new Error('No step kind calls tools.');
    return kind;
  }

  /** The tools and actions that a constraint or policy names, with `database_write` spelled out. */
  readTargets(nodes: Written[], alsoKnown: string[] = []): string[] {
    const actions = gatedActions(this.stepKinds);
    const known = [...this.tools.keys(), ...actions, 'database_write', ...alsoKnown];
    for (const node of nodes) {
      if (!known.includes(node.text)) node.error(noSuch('tool or action', node.text, known));
    }
    const names = nodes.flatMap(({ text }) => (text === 'database_write' ? DATABASE_WRITES : text));
    return [...new Set(names)];
  }

  readRole(node: Written): string {
    const known = ['everyone', ...this.config.roles.map(({ name }) => name)];
    if (!known.includes(node.text)) {
      const hint = didYouMean(node.text, known) ?? 'Add it under "roles" there.';
      node.warn(`The config has no role "${node.text}", so nobody holds it. ${hint}`);
    }
    return node.text;
  }

  readApprover(node: Written | undefined): string {
    return node ? this.readRole(node) : 'admin';
  }
}
