import { posix } from 'node:path';
import { unless } from '../../../error.ts';
import { localTimeoutMs, tryGit } from '../../../git/git.ts';
import { withoutCredentials } from '../../../net/address-names.ts';
import type { Context } from '../../../settings/context.ts';
import { limitMeter } from '../../../skill/limits.ts';
import type { Tree, TreeEntry } from '../../../skill/tree/tree.ts';
import { entryAt } from '../../../skill/tree/walk.ts';
import type { GitSource } from '../../source.ts';
import { gitRepository } from '../git.ts';

export const submodulesPath = '.gitmodules';

const secureAddress = /^(?:https:\/\/|ssh:\/\/(?:\w[\w.-]*@)?\w|\w[\w.-]*@\w[\w.-]*:)[^\s\\]*$/;
const startOfAddress = /^(\w+:\/\/[^/]*\/|[^/:]+:)(.*)/;
const settingsLimits = { files: 1, fileBytes: 1024 ** 2, totalBytes: Infinity };

/** A submodule's repository at its pinned commit, or why it is not fetched. `parent` is the address of the one that holds it. */
export async function submoduleSource(
  context: Context,
  tree: Tree,
  parent: string,
  { path, id }: TreeEntry,
): Promise<GitSource | string> {
  const settings = await gitSettingsIn(context, tree, submodulesPath);
  const key = [...settings].find(([name, value]) => name.endsWith('.path') && value === path)?.[0];
  const written = key && settings.get(key.replace(/path$/, 'url'));
  if (!written) return `${submodulesPath} gives no address for it`;
  const isRelative = /^\.\.?\//.test(written);
  const [, start = '', rest = ''] = startOfAddress.exec(withoutCredentials(parent)) ?? [];
  const url = isRelative ? start + posix.join(rest, written) : withoutCredentials(written);
  if (isRelative ? url.includes('../') : !isSecure(url, parent)) return 'its address is not HTTPS or SSH';
  const parsed = unless(['usage'], () => gitRepository.parse(url, context));
  return { kind: 'git', type: parsed?.type ?? 'git', url: parsed?.url ?? url, repository: parsed?.repository, ref: id };
}

/** HTTPS or SSH, or the very server that the user named. */
export function isSecure(url: string, parent: string): boolean {
  return secureAddress.test(url) || (url.startsWith('http://') && URL.parse(url)?.origin === URL.parse(parent)?.origin);
}

/** A file of the tree in the format of git's settings. Its includes are not followed. */
export async function gitSettingsIn({ env }: Context, tree: Tree, path: string): Promise<Map<string, string>> {
  const entry = await entryAt(tree, path);
  if (entry?.kind !== 'file') return new Map();
  const [file] = await tree.read([entry], (_entry, size) => limitMeter(settingsLimits, 'the source')(path, size));
  const words = ['config', '--no-includes', '--file', '-', '--null', '--list'];
  const { stdout } = await tryGit(words, { env, input: file!.bytes, timeoutMs: localTimeoutMs });
  return new Map(Array.from(stdout.toString().matchAll(/([^\0\n]+)\n([^\0]*)\0/g), ([, key, value]) => [key!, value!]));
}
