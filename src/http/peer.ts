import type { IncomingMessage } from 'node:http';
import { BlockList, isIP, isIPv6 } from 'node:net';

const LOOPBACK = ['127.0.0.0/8', '::1/128'];
const PRIVATE = ['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10', 'fc00::/7'];
const PROXY_HEADER = /^(forwarded|via|x-forwarded-.*|x-real-ip)$/;

const isLoopbackAddress = within(LOOPBACK);

/** A proxy is on loopback or in a private network, and many senders share its address. */
export const mayBeProxy = within([...LOOPBACK, ...PRIVATE]);

export function isLoopback(host: string): boolean {
  return host.toLowerCase() === 'localhost' || isLoopbackAddress(host);
}

/** The address that the nearest proxy saw. Earlier entries in the header can be forged. */
export function forwardedClient({ socket, headersDistinct }: IncomingMessage): string | undefined {
  const last = headersDistinct['x-forwarded-for']?.join().split(',').at(-1)?.trim() ?? '';
  return mayBeProxy(socket.remoteAddress ?? '') && isIP(last) ? last : undefined;
}

/** Whether a request to a loopback port looks proxied. */
export function isRelayed({ headers, httpVersion }: IncomingMessage): boolean {
  const host = (headers.host ?? '').replace(/:\d+$/, '').replace(/^\[(.*)]$/, '$1');
  // A bare `proxy_pass` in nginx adds no header and rewrites Host, but speaks HTTP/1.0.
  return (
    httpVersion === '1.0' ||
    !isLoopback(host) ||
    Object.keys(headers).some((name) => PROXY_HEADER.test(name))
  );
}

function within(subnets: string[]): (address: string) => boolean {
  const familyOf = (address: string): 'ipv4' | 'ipv6' => (isIPv6(address) ? 'ipv6' : 'ipv4');
  const list = new BlockList();
  for (const [network = '', prefix] of subnets.map((subnet) => subnet.split('/')))
    list.addSubnet(network, Number(prefix), familyOf(network));
  return (address) => list.check(address, familyOf(address));
}
