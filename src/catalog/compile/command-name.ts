/** Slack allows 32 characters, and the slash is one. */
const LONGEST_NAME = 31;

// Slack refuses a whole manifest that declares one of its own commands.
const SLACK_COMMANDS = new Set(
  `active apps archive away call collapse dm dnd expand feed help huddle invite join kick leave me
   msg mute open pro remind remove rename search shortcuts shrug status topic who`.split(/\s+/),
);

/** Why a name cannot be a slash command, if it cannot. */
export function commandNameProblem(name: string): string | undefined {
  if (name === 'skillrail') return "/skillrail is the bot's own command. Choose another name.";
  if (SLACK_COMMANDS.has(name)) {
    return `/${name} is one of Slack's own commands. Choose another name, such as "team-${name}".`;
  }
  if (name.length > LONGEST_NAME) {
    return `Slack allows ${LONGEST_NAME} characters in a command's name, and this has ${name.length}. Shorten it.`;
  }
  const isValid = (text: string): boolean => /^[a-z0-9][a-z0-9-]*$/.test(text);
  if (isValid(name)) return undefined;
  const tidied = name
    .toLowerCase()
    .replace(/^\//, '')
    .replace(/[\s_.]+/g, '-');
  const hint = isValid(tidied) ? ` Did you mean "${tidied}"?` : '';
  return `A skill's name is its slash command: use lower-case letters a to z, digits and hyphens.${hint}`;
}
