import { matching, nextIndex, textBefore, type Detector } from './spans.js';

// These use `x{20}x*` for `x{20,}`, which overflows V8's stack on a run of some megabytes.
const VENDOR_TOKENS = {
  slack: /x(?:ox[abeoprs]|app)-\d[\w-]{10}[\w-]*/,
  github: /ghs_\d{1,20}_eyJ[\w.-]*[\w-]|gh[pousr]_[A-Za-z\d]{30}\w*|github_pat_\w{30}\w*/,
  gitlab: /gl(?:pat|rt|dt|ptt)-[\w-]{20}[\w-]*/,
  anthropicAndOpenai: /sk-(?:(?:ant|proj|svcacct|admin)-[\w-]{20}|[A-Za-z\d]{32})[\w-]*/,
  aws: /(?:AKIA|ASIA)[A-Z\d]{16}(?![A-Za-z\d])/,
  google: /AIza[\w-]{35}[\w-]*|ya29\.[\w-]{20}[\w-]*|GOCSPX-[\w-]{20}[\w-]*/,
  stripe: /(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\d]{16}\w*/,
  sendgrid: /SG\.[\w-]{22}\.[\w-]{40}[\w-]*/,
  grafana: /glsa_\w{32}\w*|glc_[\w+/]{32}[\w+/=]*/,
  vault: /hv[sbr]\.[\w-]{24}[\w-]*/,
  sentry: /sntry[su]_[\w+/=]{32}[\w+/=]*/,
  atlassian: /ATATT3[\w=-]{32}[\w=-]*/,
  registries: /npm_[A-Za-z\d]{36}\w*|(?:pypi-AgE|dckr_pat_)[\w-]{24}[\w-]*/,
  databricks: /dapi[\da-f]{32}(?![\da-f])/,
  figma: /figd_[\w-]{40}[\w-]*/,
  onePassword: /ops_eyJ[\w+/=]{64}[\w+/=]*/,
  vercel: /vc[acikpr]_[A-Za-z\d]{20}\w*/,
  others: /(?:hf|gsk|ntn|lin_api|shp(?:at|ca|pa|ss)|do[por]_v1)_[A-Za-z\d]{32}\w*/,
};

/** A token begins a word, or follows an escape: `\n`, `\uc740`, `%20` or a terminal colour. */
function beginsWord(text: string, start: number): boolean {
  return /(^|[^A-Za-z\d]|\\[nrt]|\\u[\da-f]{4}|%[\da-f]{2}|\[[\d;]*m)$/i.test(
    textBefore(text, start, 10),
  );
}

const vendorToken = matching(
  new RegExp(
    Object.values(VENDOR_TOKENS)
      .map(({ source }) => source)
      .join('|'),
    'g',
  ),
  (_, start, text) => beginsWord(text, start),
);

/** A JWT needs its dots: without them it is only base64 JSON, as many page cursors are. */
const jwt = matching(/eyJ[\w-]{8}[\w-]*(?:\.\.?[\w-]{2}[\w-]*){0,4}/g, (value) => {
  const [, claims = '', ...rest] = value.split('.');
  return claims.startsWith('ey') || rest.length >= 2 || (claims.length >= 16 && rest.length > 0);
});

const webhookPath = matching(
  /(?:hooks\.slack\.com\/(?:services|workflows|triggers)|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{20}[\w/-]*)/dg,
);

const telegramPath = matching(/api\.telegram\.org\/bot(\d{6,12}:[\w-]{30,64})/dg);

const MAX_KEY_LENGTH = 20_000;
const KEY_END = /-----END [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----/y;
const KEY_LINES = /(?:(?:\s|\\{1,4}[nr]){0,32}[A-Za-z\d+/=]{16,4096}){1,200}/y;

/** Matches a truncated key too, but not a lone BEGIN line, as code often has. */
const privateKey: Detector = {
  cue: /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g,
  read({ index: start, 0: firstLine }, text) {
    const bodyStart = start + firstLine.length;
    const bodyEnd = nextIndex(text, bodyStart, /-----/g);
    const body = text.slice(bodyStart, bodyEnd);
    KEY_END.lastIndex = bodyEnd;
    if (body.length < MAX_KEY_LENGTH && /[A-Za-z\d+/]{16}/.test(body) && KEY_END.test(text))
      return { start, end: KEY_END.lastIndex };
    KEY_LINES.lastIndex = bodyStart;
    return KEY_LINES.test(text) ? { start, end: KEY_LINES.lastIndex } : undefined;
  },
};

/** Detects secrets by their own shape. */
export const tokenDetectors: Detector[] = [vendorToken, jwt, webhookPath, telegramPath, privateKey];
