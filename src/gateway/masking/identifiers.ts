import { isIPv4, isIPv6 } from 'node:net';
import { cardDetectors } from '../../core/secrets/cards.js';
import { alone, matching, textBefore, type Detector } from '../../core/secrets/spans.js';

const digitsOf = (value: string): number[] => Array.from(value.replace(/\D/g, ''), Number);

/** Private, shared (carrier and cluster) and link-local ranges. */
const PRIVATE_IPV4 =
  /^(10|172\.(1[6-9]|2\d|3[01])|192\.168|169\.254|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\./;
const SAYS_VERSION = /(version|\bver\.?|\bbuild|\brelease|버전[은이]?|[a-z]==)[\\"':= ]{0,6}$/i;

const isPrivateIpv4 = (value: string): boolean => isIPv4(value) && PRIVATE_IPV4.test(value);

/** A fifth number makes it a version or an OID, except as tcpdump writes a port. */
const ipv4 = matching(
  /(?<![A-Za-z\d]|\d\.)1\d\d?(?:\.\d{1,3}){3}(?:(?!\.?\d)|(?=\.\d{1,5}(?: >|: )))/g,
  (value, start, text) => isPrivateIpv4(value) && !SAYS_VERSION.test(textBefore(text, start, 16)),
);

/** An address inside a host name, as in EC2 and Kubernetes node names. */
const ipv4InName = matching(/\bip(?:-\d{1,3}){4}(?!\d)/g, (value) =>
  isPrivateIpv4(value.slice('ip-'.length).replaceAll('-', '.')),
);

const ipv6 = matching(
  /(?<![a-z\d]|\b[\da-f]{1,4}:)f(?:[cd][\da-f]|e[89ab])[\da-f](?:::?[\da-f]{1,4}(?![a-z\d])){0,7}(?:::(?![a-z\d]))?/gi,
  isIPv6,
);

/** `logo@2x.png`, `getty@tty1.service` and `git@host` look like addresses but are not. */
const email = matching(
  /(?:(?<![\w.%+-])\w(?:[\w.%+-]|(?<=\b[od])'){0,127}|(?<![가-힣])[가-힣]{1,64})(?:@|%40)(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}(?![a-z])/gi,
  (value) => !/^git@|\.(png|jpe?g|gif|svg|webp|js|css|json|tgz|service|socket|slice)$/.test(value),
);

const koreanPhone = matching(
  alone(
    /01[016789][-. ]?\d{3,4}[-. ]?\d{4}|(?:\((?=\d+\)))?0(?:2|[3-6][1-5]|70|80|50\d)(?:[-. ]|\) ?)\d{3,4}[-. ]\d{4}/,
  ),
);
const northAmericanPhone = matching(
  alone(
    /(?:1-)?(?:\([2-9]\d\d\) ?[2-9]\d\d[-. ]|[2-9]\d\d-[2-9]\d\d-|[2-9]\d\d\.[2-9]\d\d\.)\d{4}/,
  ),
);
const SAYS_PHONE =
  /(전화|연락처|고객센터|대표번호|팩스|phone|\btel\b|\bcall\b|\bfax\b)[^\n]{0,16}$/i;
/** Ambiguous formats, which count only after a word such as "phone". */
const labelledPhone = matching(
  alone(/0[2-7]\d{7,9}|1[568]\d\d-\d{4}|[2-9]\d\d [2-9]\d\d \d{4}/),
  (_, start, text) => SAYS_PHONE.test(textBefore(text, start, 32)),
);
const internationalPhone = matching(
  alone(/\+[1-9](?:\d{9,13}|\d{0,2}(?:[-. ]?\(\d{1,4}\) ?\d{1,4})?(?:[-. ]\d{1,10}){1,5})/),
  (value) => digitsOf(value).length >= 10 && !/^\+\d+\.\d+$/.test(value),
);

const SAYS_RESIDENT = /(주민|외국인|등록번호|resident|rrn|jumin|ssn)\D{0,20}$/i;

function hasResidentCheckDigit(value: string): boolean {
  const digits = digitsOf(value);
  const sum = digits.slice(0, 12).reduce((total, digit, at) => total + digit * ((at % 8) + 2), 0);
  return (11 - (sum % 11)) % 10 === digits[12];
}

/**
 * Numbers issued since October 2020 have no check digit, so a hyphen or a label is enough. Thirteen
 * bare digits need one, and must not start like a millisecond timestamp or a Korean barcode.
 */
const residentNumber = matching(
  alone(/\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])(?: ?- ?| )?[1-8]\d{6}/),
  (value, start, text) =>
    value.includes('-') ||
    SAYS_RESIDENT.test(textBefore(text, start, 32)) ||
    (hasResidentCheckDigit(value) && !/^(1|880)/.test(value)),
);

/** Matches a domain and its subdomains. */
function hostsUnder(domain: string): Detector {
  const suffix = domain.replaceAll('.', '\\.');
  return matching(
    new RegExp(String.raw`(?<![\w-])(?:[\w-]{1,63}\.){0,10}${suffix}(?![a-z\d])`, 'gi'),
  );
}

/** Detectors of private but not secret values, by placeholder kind. */
export function identifierDetectors(internalDomains: string[]): Record<string, Detector[]> {
  return {
    EMAIL: [email],
    HOST: internalDomains.map(hostsUnder),
    IP: [ipv4, ipv4InName, ipv6],
    RRN: [residentNumber],
    CARD: cardDetectors,
    PHONE: [koreanPhone, northAmericanPhone, labelledPhone, internationalPhone],
  };
}
