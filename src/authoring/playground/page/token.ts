const token = new URLSearchParams(location.search).get('token') ?? '';

/** Adds the token that every request to the playground needs. */
export function withToken(address: string): string {
  // Uses the page's own origin, since it may be open as `localhost` and not as 127.0.0.1.
  const { pathname, searchParams } = new URL(address, location.origin);
  searchParams.set('token', token);
  return `${location.origin}${pathname}?${searchParams.toString()}`;
}

export function isOwnAddress(address: string): boolean {
  return ['127.0.0.1', 'localhost'].some((host) =>
    address.startsWith(`http://${host}:${location.port}/`),
  );
}
