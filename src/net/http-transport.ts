import type { IncomingHttpHeaders } from 'node:http';
import { pipeline, Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import { SkillmoatError } from '../error.ts';
import type { Environment } from '../settings/context.ts';

export interface Exchange {
  status: number;
  headers: IncomingHttpHeaders;
  body: Readable;
}

interface Message {
  method: string;
  headers: Record<string, string>;
  body: string | Uint8Array | Readable | undefined;
  signal: AbortSignal;
}

/** One request and its answer. Node's own client starts far sooner than `fetch`, but only undici knows proxies. */
export async function exchange(env: Environment, url: URL, message: Message): Promise<Exchange> {
  const dispatcher = await proxyAgent(env);
  const answer = await (dispatcher ? throughProxy(dispatcher, url, message) : directly(url, message));
  // Whoever reads the body gets its errors. A discarded one must not end the process.
  answer.body.on('error', () => {});
  return answer;
}

async function directly(url: URL, { body, ...options }: Message): Promise<Exchange> {
  const { request } = url.protocol === 'https:' ? await import('node:https') : await import('node:http');
  return new Promise((resolve, reject) => {
    const outgoing = request(url, options, (answer) =>
      resolve({ status: answer.statusCode ?? 0, headers: answer.headers, body: answer }),
    );
    outgoing.on('error', reject);
    if (body instanceof Readable) pipeline(body, outgoing, (error) => error && reject(error));
    else outgoing.end(body);
  });
}

async function throughProxy(dispatcher: Dispatcher, url: URL, message: Message): Promise<Exchange> {
  const login = Buffer.from(decodeURIComponent(`${url.username}:${url.password}`)).toString('base64');
  const { statusCode, headers, body } = await dispatcher.request({
    ...message,
    origin: url.origin,
    path: url.pathname + url.search,
    headers: { ...(url.username && { authorization: `Basic ${login}` }), ...message.headers },
    headersTimeout: 0,
    bodyTimeout: 0,
  });
  return { status: statusCode, headers, body };
}

const agents = new WeakMap<Environment, Dispatcher>();

async function proxyAgent(env: Environment): Promise<Dispatcher | undefined> {
  const [httpProxy, httpsProxy] = [proxyAddress(env, 'HTTP_PROXY'), proxyAddress(env, 'HTTPS_PROXY')];
  if (!httpProxy && !httpsProxy) return undefined;
  const { EnvHttpProxyAgent } = await import('undici');
  const noProxy = exemptHosts(env);
  const agent = agents.get(env) ?? new EnvHttpProxyAgent({ httpProxy, httpsProxy, noProxy, proxyTunnel: false });
  agents.set(env, agent);
  return agent;
}

/** The proxy for a connection that does not go through `exchange`, such as a socket, if it has one. */
export function proxyFor(env: Environment, url: string): string | undefined {
  const { protocol, host, hostname } = new URL(url);
  const proxy = (protocol === 'https:' && proxyAddress(env, 'HTTPS_PROXY')) || proxyAddress(env, 'HTTP_PROXY');
  const isExempt = exemptHosts(env)
    .toLowerCase()
    .split(/[\s,]+/)
    .map((entry) => entry.replace(/^\*?\./, ''))
    .some((entry) => entry === '*' || [host, hostname].some((name) => `.${name}`.endsWith(`.${entry}`)));
  return proxy && !isExempt ? proxy : undefined;
}

function exemptHosts(env: Environment): string {
  return env.no_proxy || env.NO_PROXY || '';
}

function proxyAddress(env: Environment, variable: string): string {
  const value = (env[variable.toLowerCase()] || env[variable] || '').trim();
  const address = !value || value.includes('://') ? value : `http://${value}`;
  if (address && !URL.canParse(address))
    throw new SkillmoatError('invalid_settings', `${variable} is not an address such as http://proxy.example:3128`);
  return address;
}
