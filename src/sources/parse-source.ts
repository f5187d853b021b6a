import { isAbsolute, join, resolve } from 'node:path';
import { unescape as decode } from 'node:querystring';
import { usageError } from '../error.ts';
import type { Context } from '../settings/context.ts';
import type { GitSource, Source } from './source.ts';

const renamed: Record<string, string> = {
  'coinbase/agentWallet': 'coinbase/agentic-wallet-skills',
  'vercel-labs/vercel-skills': 'vercel-labs/agent-skills',
};

const spellings = 'a source is a folder such as ./skills, OWNER/REPO[/PATH][#REF], or a URL';

/**
 * Reads every spelling of a source. It touches neither disk nor network.
 *
 * @example parseSource(context, 'anthropics/skills#v2@pdf') // { kind: 'git', ref: 'v2', skill: 'pdf', ... }
 */
export function parseSource(context: Pick<Context, 'cwd' | 'home' | 'env'>, typed: string): Source {
  const text = typed.trim();
  if (/^~([\\/]|$)/.test(text)) return { kind: 'folder', path: join(context.home, text.slice(1)) };
  if (isAbsolute(text) || /^(\.\.?([\\/]|$)|\.\w|[a-z]:[\\/])/i.test(text))
    return { kind: 'folder', path: resolve(context.cwd, text) };
  if (text.startsWith('npm:')) return { kind: 'npm', package: text.slice(4) };
  if (text.startsWith('team:')) return { kind: 'team', name: text.slice(5) };
  if (/^-|^ext::|[\0-\x1f]/i.test(text)) throw usageError(`"${text}" cannot be used as a source`, spellings);

  const [, address = '', fragment = ''] = /^([^#]*)#?(.*)$/s.exec(text) ?? [];
  const source = parseAddress(
    address.replace(/^github:/, '').replace(/^gitlab:/, 'https://gitlab.com/'),
    context.env.GH_HOST?.toLowerCase(),
  );
  if (source.kind !== 'git') return source;
  if (`${source.subpath}/${source.refAndPath}`.split(/[\\/]/).includes('..'))
    throw usageError(`the path in "${text}" may not hold ".."`);

  const [, ref, skill] = /^([^@]*)(?:@(.*))?$/s.exec(fragment) ?? [];
  if (ref && !source.refAndPath) source.ref ??= decode(ref);
  if (source.ref && source.skillOrTag) return { ...source, skill: source.skillOrTag, skillOrTag: undefined };
  return skill ? { ...source, skill: decode(skill) } : source;
}

/** The URL as a lock may hold it: an http(s) password or token is removed, and so is any other scheme's password. */
export function withoutCredentials(url: string): string {
  return url.replace(/^(https?:\/\/)[^/]*@/i, '$1').replace(/^(\w+:\/\/[^/:@]*):[^/]*@/, '$1@');
}

function parseAddress(address: string, enterprise: string | undefined): Source {
  if (/^((www\.)?github|gitlab)\.com\//i.test(address)) return parseAddress(`https://${address}`, enterprise);
  if (/^https?:\/\//i.test(address)) return parseUrl(address, enterprise);
  const short = /^([\w][\w.-]*)\/([\w.-]+?)(?:\.git)?(?:\/([^@]*))?(?:@(.+))?$/.exec(address);
  if (short) {
    const [, owner, name, path, skillOrTag] = short;
    const host = enterprise && enterprise !== 'github.com' ? enterprise : 'github.com';
    return { ...hosted(`https://${host}`, host === 'github.com', `${owner}/${name}`), subpath: tidy(path), skillOrTag };
  }
  if (!address.includes(':'))
    throw usageError(
      `"${address}" is not a source`,
      address ? `for a folder, write ./${address}; ${spellings}` : spellings,
    );
  return { kind: 'git', type: 'git', url: address };
}

function parseUrl(address: string, enterprise: string | undefined): Source {
  const url = URL.parse(address);
  if (!url) throw usageError(`"${address}" is not a valid URL`);
  const host = url.host.replace(/^www\.(?=github\.com$)/, '');
  const credentials = url.username && `${url.username}${url.password && `:${url.password}`}@`;
  const base = `${url.protocol}//${credentials}${host}`;
  const path = url.pathname.replace(/\/+$/, '');

  const isDownload =
    /^(raw\.githubusercontent|codeload\.github|objects\.githubusercontent)\.com$/.test(host) ||
    (host === 'github.com' && /^\/[^/]+\/[^/]+\/(archive|raw|releases\/(latest\/)?download)\//.test(path)) ||
    /\/-\/(archive|raw)\//.test(path);
  if (isDownload) return { kind: 'download', url: address };

  const github = /^\/([^/]+\/[^/]+?)(?:\.git)?(?:\/(?:(tree|blob|commit|releases\/tag)\/(.+)|.*))?$/.exec(path);
  if (github && (host === 'github.com' || host === enterprise)) {
    const onGitHub = host === 'github.com';
    return {
      ...hosted(onGitHub ? `https://${credentials}${host}` : base, onGitHub, github[1]!),
      refAndPath: folderOf(github[2], github[3]),
    };
  }
  const gitlab = /^\/(.+?\/.+?)(?:\.git)?(?:\/-\/(?:(tree|blob|commit|tags)\/(.+)|.*))?$/.exec(path);
  if (gitlab && (host === 'gitlab.com' || gitlab[2])) {
    return { kind: 'git', type: 'gitlab', url: `${base}/${gitlab[1]}.git`, refAndPath: folderOf(gitlab[2], gitlab[3]) };
  }
  if (/\/_git\/[^/]+$/.test(path)) {
    const ref = /^G[BTC](.+)/.exec(url.searchParams.get('version') ?? '')?.[1];
    return { kind: 'git', type: 'git', url: base + path, ref, subpath: tidy(url.searchParams.get('path') ?? '') };
  }
  return path.endsWith('.git') ? { kind: 'git', type: 'git', url: base + path } : { kind: 'web', url: address };
}

function hosted(base: string, onGitHub: boolean, name: string): GitSource {
  const repository = (onGitHub && renamed[name]) || name;
  return {
    kind: 'git',
    type: onGitHub ? 'github' : 'git',
    url: `${base}/${repository}.git`,
    ...(onGitHub && { repository }),
  };
}

/** A link to a file stands for the folder that holds it. */
function folderOf(view: string | undefined, refAndPath: string | undefined): string | undefined {
  return refAndPath && tidy(decode(view === 'blob' ? refAndPath.replace(/\/[^/]*$/, '') : refAndPath));
}

function tidy(path = ''): string | undefined {
  return (
    path
      .split('/')
      .filter((segment) => segment && segment !== '.')
      .join('/')
      .replace(/(^|\/)skill\.md$/i, '') || undefined
  );
}
