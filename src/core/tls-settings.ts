import { SkillrailError } from './errors.js';
import { dialectOf } from './sql.js';
import { listOf } from './wording.js';

type TlsMode = 'disabled' | 'preferred' | 'required' | 'verify_ca' | 'verify_identity';

export interface TlsSettings {
  mode: TlsMode;
  files: Partial<Record<'ca' | 'cert' | 'key', string>>;
  /** The URL without its TLS settings. */
  url: string;
}

/** MySQL's names for the modes, and PostgreSQL's equivalents. */
const modes = new Map<string, TlsMode>([
  ['disabled', 'disabled'],
  ['disable', 'disabled'],
  ['preferred', 'preferred'],
  ['prefer', 'preferred'],
  ['required', 'required'],
  ['require', 'required'],
  ['verify_ca', 'verify_ca'],
  ['verify_identity', 'verify_identity'],
  ['verify_full', 'verify_identity'],
]);

const mysqlKeys = new Map<string, 'mode' | keyof TlsSettings['files']>([
  ['sslmode', 'mode'],
  ['sslca', 'ca'],
  ['sslrootcert', 'ca'],
  ['sslcert', 'cert'],
  ['sslkey', 'key'],
]);

const POSTGRES_KEYS = ['sslmode', 'sslrootcert', 'sslcert', 'sslkey', 'sslnegotiation', 'ssl'];
const POSTGRES_MODES = ['disable', 'prefer', 'require', 'verify-ca', 'verify-full', 'no-verify'];

/** Throws for a TLS setting in a database's URL that its driver would ignore. */
export function assertTlsSettings(url: string): void {
  if (dialectOf(url) === 'mysql') return void mysqlTlsSettings(url);
  for (const [key, value] of tlsParameters(url)) {
    if (!POSTGRES_KEYS.includes(key)) throw unknown(key, POSTGRES_KEYS.slice(0, 4));
    if (key === 'sslmode' && !POSTGRES_MODES.includes(value))
      throw unknown(`${key}=${value}`, POSTGRES_MODES);
  }
}

/** Undefined if the URL has the driver's own `ssl` parameter, which the driver then handles. */
export function mysqlTlsSettings(text: string): TlsSettings | undefined {
  const parameters = tlsParameters(text);
  if (parameters.some(([key]) => key === 'ssl')) {
    if (parameters.length === 1) return undefined;
    throw refused('has "ssl" beside other TLS settings', 'Remove "ssl".');
  }
  const url = new URL(text);
  const given: TlsSettings['files'] & { mode?: string } = {};
  for (const [key, value] of parameters) {
    const setting = mysqlKeys.get(key.toLowerCase().replace(/[-_]/g, ''));
    if (!setting) throw unknown(key, ['ssl-mode', 'ssl-ca', 'ssl-cert', 'ssl-key']);
    if (setting in given) throw refused(`has a second "${key}"`, 'Keep one.');
    given[setting] = value;
    url.searchParams.delete(key);
  }
  const { mode: name, ...files } = given;
  const usual = files.ca ? 'verify_ca' : files.cert ? 'required' : 'preferred';
  const mode = name === undefined ? usual : modes.get(name.toLowerCase().replace('-', '_'));
  if (!mode) {
    const names = [...new Set(modes.values())].map((known) => known.toUpperCase());
    throw unknown(`ssl-mode=${name}`, names);
  }
  if (mode === 'verify_ca' && !files.ca) {
    throw refused('has VERIFY_CA, and names no CA', 'Add ssl-ca=PATH, or use VERIFY_IDENTITY.');
  }
  if (files.ca && mode === 'preferred') {
    throw refused('has ssl-ca, which PREFERRED would not check', 'Use ssl-mode=VERIFY_CA.');
  }
  return { mode: files.ca && mode === 'required' ? 'verify_ca' : mode, files, url: url.href };
}

function tlsParameters(url: string): [string, string][] {
  return [...new URL(url).searchParams].filter(([key]) => /ssl|tls/i.test(key));
}

function unknown(setting: string, choices: string[]): SkillrailError {
  return refused(`has "${setting}", which is not supported`, `Use ${listOf(choices, 'or')}.`);
}

function refused(what: string, fix: string): SkillrailError {
  return new SkillrailError('not_configured', `The URL ${what}.`, { fix });
}
