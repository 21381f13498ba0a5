const USUAL_NAMES = [
  ['production', 'prod', 'prd'],
  ['staging', 'stage', 'stg'],
  ['development', 'dev'],
];

/** An environment's usual aliases, in lower case: `prod` gives production, prod and prd. */
export function namesOfEnvironment(name: string): string[] {
  return usualNames(name) ?? [name.toLowerCase()];
}

export function sameEnvironment(a: string, b: string): boolean {
  return namesOfEnvironment(a).includes(b.toLowerCase());
}

/** Whether a name such as `shop-staging` says that it belongs to a different environment. */
export function namesOtherEnvironment(name: string, environment: string): boolean {
  const kindsIn = (text: string): string[][] =>
    text.split(/[^a-z]+/i).flatMap((word) => [usualNames(word)].filter((names) => !!names));
  const [named, wanted] = [kindsIn(name), kindsIn(environment)];
  return named.length > 0 && wanted.length > 0 && !named.some((kind) => wanted.includes(kind));
}

function usualNames(name: string): string[] | undefined {
  return USUAL_NAMES.find((names) => names.includes(name.toLowerCase()));
}
