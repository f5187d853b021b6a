import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { SkillmoatError } from '../../../error.ts';
import { readText } from '../../../files/read.ts';
import type { Context } from '../../../settings/context.ts';
import { findProjectRoot } from '../../../settings/project-root.ts';

/** The registry of a package, without a final slash: `SKILLMOAT_NPM_REGISTRY`, else the one that npm would ask. */
export async function registryOf(context: Context, name: string): Promise<string> {
  const { env } = context;
  // A project may be a stranger's, so its file gets no variables filled in: one could carry a token into the address.
  const project = readNpmrc(join(findProjectRoot(context), '.npmrc'), {});
  const layers = [fromVariables(context), project, userSettings(context)];
  const setting = (key: string) => layers.find((layer) => layer.get(key))?.get(key);
  const scoped = name.startsWith('@') ? setting(`${name.split('/')[0]}:registry`) : undefined;
  const registry = env.SKILLMOAT_NPM_REGISTRY || scoped || setting('registry') || (await askNpm(context));
  return registry.replace(/\/+$/, '');
}

/** The header with the credentials that the user's own .npmrc has for an address, if any. */
export function authorizationFor(context: Context, address: string): Record<string, string> {
  const settings = userSettings(context);
  const url = URL.parse(address);
  // Settings name a host but no scheme, so plain HTTP gets them only where the user chose it.
  const chosen = [context.env.SKILLMOAT_NPM_REGISTRY, ...settings.values()];
  if (!url || (url.protocol !== 'https:' && !chosen.some((value) => URL.parse(value ?? '')?.origin === url.origin)))
    return {};
  for (let place = `//${url.host}${url.pathname}`; place.length > 2; place = place.replace(/([^/]+|\/)$/, '')) {
    const [token, auth, user, password] = ['_authToken', '_auth', 'username', '_password'].map((key) =>
      settings.get(`${place}:${key}`),
    );
    if (token) return { authorization: `Bearer ${token}` };
    if (auth) return { authorization: `Basic ${auth}` };
    if (user && password) {
      const login = `${user}:${Buffer.from(password, 'base64').toString()}`;
      return { authorization: `Basic ${Buffer.from(login).toString('base64')}` };
    }
  }
  return {};
}

function userSettings({ env, home }: Context): Map<string, string> {
  return readNpmrc(env.npm_config_userconfig || env.NPM_CONFIG_USERCONFIG || join(home, '.npmrc'), env);
}

function fromVariables({ env }: Context): Map<string, string> {
  const settings = Object.entries(env).filter(([name]) => /^npm_config_/i.test(name));
  return new Map(settings.map(([name, value = '']) => [name.slice('npm_config_'.length).toLowerCase(), value]));
}

function readNpmrc(path: string, env: Context['env']): Map<string, string> {
  const lines = (readText(path) ?? '').matchAll(/^[ \t]*([^#;\s=]+)[ \t]*=[ \t]*(?:"(.*)"|'(.*)'|([^\s;#]*))/gm);
  const fill = (text: string) => text.replace(/\$\{(\w+)\??\}/g, (_whole, name: string) => env[name] ?? '');
  return new Map([...lines].map(([, key = '', ...values]) => [fill(key), fill(values.join(''))]));
}

/** npm knows its machine-wide settings and its default. It runs at home, out of reach of a project's .npmrc. */
async function askNpm({ env, home }: Context): Promise<string> {
  const options = { cwd: home, env, shell: process.platform === 'win32', timeout: 30_000 };
  try {
    return (
      await promisify(execFile)('npm', ['config', 'get', 'registry', '--no-update-notifier'], options)
    ).stdout.trim();
  } catch (cause) {
    throw new SkillmoatError('no_registry', 'npm could not be asked which registry to use', {
      hint: 'set SKILLMOAT_NPM_REGISTRY, or `registry` in ~/.npmrc',
      cause,
    });
  }
}
