import { matching, type Detector } from './spans.js';
import { isSecretValue, looksRandom, isPlaceholder } from './values.js';

const isGiven = (value: string): boolean => !isPlaceholder(value);
const isPassword = (value: string): boolean => isSecretValue(value, 'certain');

/**
 * The password in `://user:password@host`, up to the last `@` as drivers read it. Digits and then a
 * slash are a port.
 */
const urlPassword = matching(
  /:\/\/[^\s:/"\\[]{0,128}:(?!\d{1,5}[/?#,;|>)])([^\s"\\@]{1,256}(?:@[^\s"\\@/,?]{0,64}){0,4}(?:(?<=@\w{1,16})\/\w{1,64})?)@(?=[\w[</])/dg,
  isGiven,
);

/** A key in place of a URL's user name, as in a Sentry DSN. */
const urlKey = matching(/:\/\/([A-Za-z\d]{24,128})@/dg, looksRandom);

/** The password in `app:password@tcp(db:3306)`, the form of Go's MySQL driver. */
const dsnPassword = matching(/@tcp\((?<=\w:([^\s:"\\]{1,128})@tcp\()/dg, isGiven);

const urlSignature = matching(
  /[?&](?:sig|signature|x-(?:amz|goog)-signature)=([\w%+/=-]{16}[\w%+/=-]*)/dgi,
);

const authorization = matching(
  /authorization[\\"']{0,4} ?[:=] ?[[\\"']{0,5}(?:bearer|basic|token|bot|apikey|geniekey|splunk|negotiate|ntlm) {1,16}(?!token=)([\w.~+/=-]{3}[\w.~+/=-]*[\w/=-])/dgi,
  (value) => !/^(tokens?|auth\w*|header|required|missing|[A-Z_]+)$/.test(value) && isGiven(value),
);

const bearer = matching(/bearer ([\w.~+/=-]{11}[\w.~+/=-]*[\w/=-])/dgi, looksRandom);

/** Basic credentials must decode to `user:pass`, as `dXNlcjpwYXNz` does. */
const basic = matching(/Basic ([A-Za-z\d+/]{8,512}={0,2})/dg, (value) =>
  /^[!-~]+:[ -~]+$/.test(Buffer.from(value, 'base64').toString('latin1')),
);

/**
 * `xx*` in place of `x+`, which in a long-lived V8 can overflow the stack on megabytes of input.
 */
const runOf = (characters: string): string => `${characters}${characters}*`;
const ARGUMENT = runOf(String.raw`[!#-&(-[\]-~]`);

const COOKIE = String.raw`[\w.-]{1,64}=${runOf(String.raw`[!#-&(-+\--:<-[\]-~]`)}`;
const cookies = matching(
  new RegExp(String.raw`cookie[\\"']{0,4}: ?[[\\"']{0,5}(${COOKIE}(?:; ?${COOKIE}){0,100})`, 'dgi'),
  (value) => isGiven(value.slice(value.indexOf('=') + 1)),
);

/** Detects the argument of a command's flag, such as the password in `redis-cli -a password`. */
function flagOf(command: string, flag: string, lead = ''): Detector {
  const cue = String.raw` ${flag}(?<=${command}(?: [^|;&\n]{0,200})? ${flag})[\\"']{0,2}${lead}(${ARGUMENT})`;
  return matching(new RegExp(cue, 'dg'), isGiven);
}

const commandFlags = [
  flagOf('curl', '(?:-u|--user) ', String.raw`[\w.@-]{1,64}:`),
  flagOf('(?:mysql|mysqldump|mysqladmin|mariadb)', '-p'),
  flagOf('redis-cli', '-a '),
  matching(new RegExp(String.raw`sshpass -p ?[\\"']{0,2}(${ARGUMENT})`, 'dg'), isGiven),
];

const sqlPassword = matching(
  /(?:identified (?:with \w{1,32} )?by|(?:with|login|encrypted) password) '([^'\n]{1,256})'/dgi,
  isPassword,
);

const xmlElement = matching(
  /<(?:password|passphrase|secret|api_?key)>([^<\n]{1,512})<\//dgi,
  isPassword,
);

/** Detects secrets by their position in a URL, a header, a command or a statement. */
export const credentialDetectors: Detector[] = [
  urlPassword,
  urlKey,
  dsnPassword,
  urlSignature,
  authorization,
  bearer,
  basic,
  cookies,
  ...commandFlags,
  sqlPassword,
  xmlElement,
];
