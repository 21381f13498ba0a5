import { Type, type Static } from 'typebox';
import { address, basic, secret, type Service } from '../http/index.js';

/** The settings of Jira Cloud, and of Confluence Cloud. */
export const Site = Type.Object({
  url: address('https://SITE.atlassian.net, or its address at api.atlassian.com.'),
  token: secret('An API token. With no email, an OAuth access token.'),
  email: Type.Optional(Type.String({ description: "The API token's owner." })),
  site_url: Type.Optional(address('For links, when url is at api.atlassian.com.')),
});
export type Site = Static<typeof Site>;

export function serviceAt({ url, token, email }: Site): Omit<Service, 'title'> {
  return {
    baseUrl: rootOf(url),
    credentials: { authorization: email ? basic(email, token) : `Bearer ${token}` },
  };
}

/** The URL at which a person opens the path in a browser. */
export function browserUrl({ url, site_url = url }: Site, path: string): string {
  return rootOf(site_url) + path;
}

/** Strips the /wiki that ends Confluence's browser URL, because every API path includes it. */
function rootOf(url: string): string {
  return url.replace(/(\/wiki)?\/?$/, '');
}
