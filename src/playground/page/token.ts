const token = new URLSearchParams(location.search).get('token') ?? '';

/** An address of the playground, with the token that each request needs. */
export function withToken(address: string): string {
  // The page may be open as `localhost`, which is another origin than the address's.
  const { pathname, searchParams } = new URL(address, location.origin);
  searchParams.set('token', token);
  return `${location.origin}${pathname}?${searchParams.toString()}`;
}

export function isOwnAddress(address: string): boolean {
  return ['127.0.0.1', 'localhost'].some((host) =>
    address.startsWith(`http://${host}:${location.port}/`),
  );
}
