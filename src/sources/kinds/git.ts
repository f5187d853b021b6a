import { unescape as decode } from 'node:querystring';
import { usageError } from '../../error.ts';
import { namesOfAddress } from '../../net/address-names.ts';
import { addressIn, webAddress } from '../address.ts';
import type { GitSource } from '../source.ts';
import { openGit } from './git/open-git.ts';
import type { SourceKind } from './kind.ts';

const renamed: Record<string, string> = {
  'coinbase/agentWallet': 'coinbase/agentic-wallet-skills',
  'vercel-labs/vercel-skills': 'vercel-labs/agent-skills',
};

const shorthand = /^(?<name>\w[\w.-]*\/[\w.-]+?)(?:\.git)?(?:\/(?<path>[^@]*))?(?:@(?<skillOrTag>.+))?$/;
const optionOrCommand = /^-|^ext::/i;
const schemeOrSshHost = /^[^/:]{2,}:/;
const fragment = /#(?<ref>[^@]*)(?:@(?<skill>.*))?$/s;
/** Each gives the repository, the view, and the ref with its path. */
const githubPage = /^\/([^/]+\/[^/]+?)(?:\.git)?(?:\/(?:(tree|blob|commit|releases\/tag)\/(.+)|.*))?$/;
const gitlabPage = /^\/(.+?\/.+?)(?:\.git)?(?:\/-\/(?:(tree|blob|commit|tags)\/(.+)|.*))?$/;
const plainRepository = /^(?<repository>.*\.git)(?:@(?<skillOrTag>[^/]+))?$/;
const azurePage = /\/_git\/[^/]+$/;

export const gitRepository: SourceKind<GitSource> = {
  parse(text, { env }) {
    if (optionOrCommand.test(text)) throw usageError(`"${text}" cannot be used as a source`);
    const source = parseAddress(addressIn(text), env.GH_HOST?.toLowerCase() || 'github.com');
    if (!source) return undefined;
    if (`${source.subpath}/${source.refAndPath}`.split(/[\\/]/).includes('..'))
      throw usageError(`the path in "${text}" may not hold ".."`);

    const { ref, skill } = fragment.exec(text)?.groups ?? {};
    if (ref && !source.refAndPath) source.ref ??= decode(ref);
    if (source.ref && source.skillOrTag) return { ...source, skill: source.skillOrTag, skillOrTag: undefined };
    return skill ? { ...source, skill: decode(skill) } : source;
  },
  fromLock: {
    github: ({ source: repository, ref }) => {
      return { kind: 'git', type: 'github', url: `https://github.com/${repository}.git`, repository, ref };
    },
    gitlab: ({ source, sourceUrl, ref }) => ({ kind: 'git', type: 'gitlab', url: sourceUrl ?? source, ref }),
    git: ({ source, sourceUrl, ref }) => ({ kind: 'git', type: 'git', url: sourceUrl ?? source, ref }),
  },
  names: namesOfAddress,
  open: (session, source) => openGit(session.mirror(source.url), source, session.context.warn),
};

/** `github` is the host that `OWNER/REPO` stands for. */
function parseAddress(address: string, github: string): GitSource | undefined {
  const url = webAddress(address);
  if (url) return parseUrl(url, github);
  const { name, path, skillOrTag } = shorthand.exec(address)?.groups ?? {};
  if (name) return { ...hosted(`https://${github}`, github === 'github.com', name), subpath: tidy(path), skillOrTag };
  return schemeOrSshHost.test(address) ? { kind: 'git', type: 'git', url: address } : undefined;
}

function parseUrl(url: URL, enterprise: string): GitSource | undefined {
  const { host } = url;
  const credentials = url.username && `${url.username}${url.password && `:${url.password}`}@`;
  const base = `${host === 'github.com' ? 'https:' : url.protocol}//${credentials}${host}`;
  const path = url.pathname.replace(/\/+$/, '');

  const github = githubPage.exec(path);
  if (github && (host === 'github.com' || host === enterprise))
    return { ...hosted(base, host === 'github.com', github[1]!), refAndPath: folderOf(github[2], github[3]) };
  const gitlab = gitlabPage.exec(path);
  if (gitlab && (host === 'gitlab.com' || gitlab[2]))
    return { kind: 'git', type: 'gitlab', url: `${base}/${gitlab[1]}.git`, refAndPath: folderOf(gitlab[2], gitlab[3]) };
  if (azurePage.test(path)) {
    const ref = /^G[BTC](.+)/.exec(url.searchParams.get('version') ?? '')?.[1];
    return { kind: 'git', type: 'git', url: base + path, ref, subpath: tidy(url.searchParams.get('path') ?? '') };
  }
  const { repository, skillOrTag } = plainRepository.exec(path)?.groups ?? {};
  return repository
    ? { kind: 'git', type: 'git', url: base + repository, ...(skillOrTag && { skillOrTag }) }
    : undefined;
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
