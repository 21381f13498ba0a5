// The table of commands and flags, from the program that parses them.
import { createProgram } from '../../dist/cli/program.js';
import { code, plainText, table } from './markdown.js';

export function commandTable() {
  const program = createProgram();
  const rows = [['All commands', ''], ...program.options.map(optionRow)];
  const firstWith = new Map();
  for (const { command, path } of leavesOf(program)) {
    const args = command.registeredArguments;
    const usage = code([path, ...args.map(usageOf)].join(' '));
    const notes = args
      .filter(({ description }) => description)
      .map((arg) => `${code(arg.name())}: ${sentence(arg.description)}`);
    rows.push([`**${usage}**`, [sentence(command.description()), ...notes].join(' ')]);

    const flags = command.options.map(optionRow);
    const same = flags.length > 1 && firstWith.get(flags.join());
    rows.push(...(same ? [['', `Takes the flags of ${code(same)}.`]] : flags));
    if (!same) firstWith.set(flags.join(), path);
  }
  return table(['Command or flag', 'Meaning'], rows);
}

function leavesOf(parent, prefix = '') {
  const visible = parent.createHelp().visibleCommands(parent);
  return parent.commands
    .filter((command) => visible.includes(command))
    .flatMap((command) => {
      const path = prefix + command.name();
      return command.commands.length > 0 ? leavesOf(command, `${path} `) : [{ command, path }];
    });
}

function usageOf(arg) {
  const name = arg.name() + (arg.variadic ? '...' : '');
  return arg.required ? `<${name}>` : `[${name}]`;
}

function optionRow({ flags, description, mandatory, argChoices, defaultValue }) {
  const meaning = [
    mandatory && 'Required.',
    description && sentence(description),
    argChoices && `One of ${argChoices.map(code).join(', ')}.`,
    ['string', 'number'].includes(typeof defaultValue) && `Default: ${code(defaultValue)}.`,
  ];
  return [code(flags), meaning.filter(Boolean).join(' ')];
}

/** Help text starts in lower case. A first word with punctuation in it, such as a flag, stays so. */
const sentence = (text) =>
  `${plainText(text).replace(/^[a-z](?=[a-z]*[ ,])/, (letter) => letter.toUpperCase())}.`;
