import type { Agent } from 'node:http';
import { getProxyForUrl } from 'proxy-from-env';
import { SkillmoatError } from '../error.ts';
import type { Environment } from '../settings/context.ts';

/** The agent that takes a request or, with `tunnel`, a socket through its proxy; `undefined` where it goes direct. */
export async function proxyAgent(env: Environment, url: string, tunnel = false): Promise<Agent | undefined> {
  const proxy = proxyFor(env, url);
  if (!proxy) return undefined;
  return tunnel || url.startsWith('https:')
    ? new (await import('https-proxy-agent')).HttpsProxyAgent(proxy)
    : new (await import('http-proxy-agent')).HttpProxyAgent(proxy);
}

export function proxyFor(env: Environment, url: string): string | undefined {
  const http_proxy = proxyAddress(env, 'HTTP_PROXY');
  const https_proxy = proxyAddress(env, 'HTTPS_PROXY') || http_proxy;
  // As in git and curl, a name stands for its subdomains too.
  const no_proxy = (env.no_proxy || env.NO_PROXY || '').replace(/(?:\*?\.)?([^\s,*]+)/g, '$1,.$1');
  // The library reads only the process's environment, so that is replaced for this one synchronous call.
  const own = process.env;
  process.env = { http_proxy, https_proxy, no_proxy };
  try {
    return getProxyForUrl(url) || undefined;
  } finally {
    process.env = own;
  }
}

function proxyAddress(env: Environment, variable: string): string {
  const value = (env[variable.toLowerCase()] || env[variable] || '').trim();
  const address = !value || value.includes('://') ? value : `http://${value}`;
  if (address && !URL.canParse(address))
    throw new SkillmoatError('invalid_settings', `${variable} is not an address such as http://proxy.example:3128`);
  return address;
}
