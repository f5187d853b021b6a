import { posix } from 'node:path';
import { unless } from '../../error.ts';
import type { Context } from '../../settings/context.ts';
import { oneLine } from '../../text/printable.ts';
import { isRecord, isTextList, mappingOf, stringOf } from '../../text/record.ts';
import { parseSource } from '../kinds/registry.ts';
import type { GitSource } from '../source.ts';

export const marketplacePath = '.claude-plugin/marketplace.json';

export type PluginSource =
  | GitSource
  | { kind: 'npm'; package: string; registry?: string }
  | { kind: 'download'; url: string; digest?: string };

/** A marketplace's entry for a plugin that is kept elsewhere. */
export interface RemotePlugin {
  name: string;
  description: string;
  /** Where it is, or why it is not fetched. */
  source: PluginSource | string;
  /** The folders that the entry names as its skills, relative to the plugin. */
  skills: string[];
  /** For a submodule, the address of the repository that holds it. */
  holder?: string;
  /** It is a submodule that stands where a skill would. */
  isSkill?: boolean;
}

/** `local` says that the marketplace is on this machine. Only then may it point at other things here. */
export function remotePlugins(context: Context, marketplace: Record<string, unknown>, local: boolean): RemotePlugin[] {
  return entriesOf(marketplace).flatMap(({ name, description, source, skills }) =>
    isRecord(source)
      ? {
          name: nameOf(name),
          description: stringOf(description) ?? '',
          source: sourceOfPlugin(context, source, local),
          skills: (isTextList(skills) ? skills : typeof skills === 'string' ? [skills] : []).map(plainPath),
        }
      : [],
  );
}

/** The plugins that a marketplace keeps in its own files, each with the folders that its path may mean. */
export function relativePlugins(marketplace: Record<string, unknown>): { name: string; folders: string[] }[] {
  const pluginRoot = stringOf(mappingOf(marketplace.metadata).pluginRoot) ?? '';
  return entriesOf(marketplace).flatMap(({ name, source }) =>
    typeof source === 'string'
      ? {
          name: nameOf(name),
          folders: [pluginRoot, ''].map((root) => plainPath(`${root}/${source}`)),
        }
      : [],
  );
}

function entriesOf({ plugins }: Record<string, unknown>): Record<string, unknown>[] {
  return Array.isArray(plugins) ? plugins.filter(isRecord) : [];
}

function nameOf(name: unknown): string {
  return typeof name === 'string' ? oneLine(name, 100) : 'unnamed';
}

function sourceOfPlugin(context: Context, fields: Record<string, unknown>, local: boolean): PluginSource | string {
  const text = (key: string) => stringOf(fields[key]) || undefined;
  const isSecure = (url: string) => url.startsWith('https://') || (local && url.startsWith('http://'));
  const [kind, url = ''] = [text('source'), text('url')];
  switch (kind) {
    case 'github':
    case 'url':
    case 'git-subdir': {
      const address = kind === 'github' ? (text('repo') ?? '') : url;
      const parsed = unless(['usage'], () => parseSource(context, address));
      const source: GitSource | undefined =
        parsed?.kind === 'git' ? parsed : parsed?.kind === 'web' ? { kind: 'git', type: 'git', url } : undefined;
      if (!source || !(local || /^(https:\/\/|ssh:\/\/|\w[\w.-]*@[\w.-]+:)/.test(source.url)))
        return 'its source is not a repository reached by HTTPS or SSH';
      const [sha, path] = [text('sha'), text('path')];
      if (fields.sha !== undefined && !/^[\da-f]{40}$/i.test(sha ?? '')) return 'its `sha` is not a full commit id';
      if (path?.split(/[\\/]/).includes('..')) return 'its `path` leaves its repository';
      const { type, repository } = source;
      const subpath = path ? plainPath(path) : source.subpath;
      return { kind: 'git', type, url: source.url, repository, ref: sha ?? text('ref') ?? source.ref, subpath };
    }
    case 'npm': {
      const registry = text('registry');
      if (registry && !isSecure(registry)) return 'its registry is not reached by HTTPS';
      return { kind: 'npm', package: [text('package') ?? '', text('version') ?? []].flat().join('@'), registry };
    }
    case 'archive': {
      const sha256 = text('sha256')?.toLowerCase();
      if (!isSecure(url) && !(sha256 && url.startsWith('http://'))) return 'its archive is not reached by HTTPS';
      return { kind: 'download', url, digest: sha256 && `sha256:${sha256}` };
    }
    case 'command':
      return 'its source is a command, which Skillmoat never runs';
    default:
      return `its source is of the unknown kind "${oneLine(kind ?? '', 40)}"`;
  }
}

function plainPath(path: string): string {
  return posix.join('/', path).replace(/^\/|\/$/g, '');
}
