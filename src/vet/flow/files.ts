import { posix } from 'node:path';
import { dynamic } from '../../grant/capability.ts';
import { pathSensitivity } from '../../programs/places.ts';
import { isDynamic, baseName } from '../../programs/shell/word.ts';
import { findRegistryChange } from '../rules/registry-change.ts';
import type { Frame } from './frame.ts';

/** Stands for the folder of the skill, wherever it is installed. */
export const skillFolder = '<skill>';

const scratch = /^(\/(private\/)?(tmp|var\/(tmp|folders))|\/dev|\/path\/to)(\/|$)/;
const outside =
  /^(~(\/|$)|\.\.(\/|$)|[a-z]:\/|\/(etc|usr|var|opt|home|root|Users|Library|Applications|System|Volumes|proc|sys|bin|sbin|lib|boot|mnt|srv|run)(\/|$)|\/$)/i;
/** Inside a folder that the code has just made, such as a test's, no tool looks for settings later. */
const throwaway = /^\/tmp\/tmp\.\d+\//;
const dotenv = /(^|\/)\.env(\.(local|prod\w*|dev\w*))?$/;

/** Notes that the code reads a path, and gives the hole that stands for its content. */
export function readPath(at: Frame, path: string, guessed = false): string {
  const { holes, skill } = at;
  let content = '';
  for (const each of spellings(at, path)) {
    content += skill.written.get(keyOf(each)) ?? '';
    const isSecret = pathSensitivity('read', each) !== undefined;
    if (isSecret) skill.ledger.finding(at, 'credential-access', `${guessed ? 'Uses' : 'Reads'} ${each}`);
    if (isSecret || (!guessed && isOutside(each))) skill.ledger.capability(at, 'read', pathValue(each));
    // A key that is handed to some other tool is used by it, not printed.
    if (guessed) continue;
    if (dotenv.test(each)) content += holes.tainted('dotenv', each);
    else if (isSecret && each.endsWith('environ')) content += holes.tainted('environment');
    else if (isSecret && !each.endsWith('.ssh/config')) content += holes.tainted('secret-file', each);
  }
  return content.length === 1 || !isDynamic(content) ? content || holes.blur('') : holes.blur(content);
}

/** Notes that the code creates, changes or deletes a path. With `keepsSettings`, it puts nothing new in a file of that name. */
export function writePath(at: Frame, path: string, content = '', keepsSettings = false): void {
  const { holes, skill } = at;
  const { ledger } = skill;
  for (const each of spellings(at, path)) {
    const key = keyOf(each);
    const before = skill.written.get(key) ?? '';
    if (content && (key.length > 1 || !isDynamic(key))) {
      const all =
        before.length + content.length < 100_000 && !before.includes(content)
          ? before + content
          : holes.blur(before + content);
      skill.written.set(key, isDynamic(all) ? holes.blur(all) : all);
    }
    const sensitivity = pathSensitivity('write', each);
    if (throwaway.test(each)) {
      if (sensitivity !== 'package registries') continue;
    } else if (sensitivity ?? isOutside(each)) ledger.capability(at, 'write', pathValue(each));
    if (sensitivity === 'package registries') {
      const registry = holes.reveal(content)[0]!.split('\n', 200).map(findRegistryChange).find(Boolean);
      if (registry) ledger.finding(at, 'registry-change', `Sets the registry to ${registry} in ${each}`);
      else
        ledger.finding(
          at,
          'registry-change',
          `Changes ${each}, which chooses the registry`,
          /auth|token/i.test(content) || (keepsSettings && !/^(~|\/etc)\//.test(each)) ? 'notice' : undefined,
        );
    } else if (sensitivity === 'credentials') {
      ledger.finding(at, each.includes('authorized_keys') ? 'persistence' : 'credential-access', `Changes ${each}`);
    } else if (sensitivity) ledger.finding(at, 'persistence', `Changes ${sensitivity}: ${each}`);
    else if (isOutside(each)) ledger.finding(at, 'outside-project', `Writes ${each}`);
  }
}

export function deletePath(at: Frame, path: string): void {
  writePath(at, path);
  const [shown] = spellings(at, path);
  if (shown && !scratch.test(shown))
    at.skill.ledger.finding(at, 'destructive-command', `Deletes ${shown} and all that it holds`);
}

/** Files are matched by base name, since the folder is often written in two ways. */
export function keyOf(path: string): string {
  return baseName(path);
}

export function parentOf(path: string): string {
  return path.includes('/') ? path.slice(0, path.lastIndexOf('/')) : path;
}

/** A name for the temporary file that is made here, so that what is written to it can be followed. */
export function temporaryPath(at: Frame): string {
  return `/tmp/tmp.${at.lineOf(at.position)}`;
}

export function joinPaths(parts: string[]): string {
  return parts.reduce(
    (path, part) => (/^[/~]/.test(part) && !path.startsWith('~') && !isDynamic(path) ? part : `${path}/${part}`),
    parts.shift() ?? '',
  );
}

function spellings(at: Frame, path: string): string[] {
  return at.holes
    .reveal(path)
    .filter((each) => each !== '' && each.length < 1024 && !each.includes('\n'))
    .map((each) => posix.normalize(each.replaceAll('\\', '/')).replace(/(?<=.)\/$/, ''));
}

function isOutside(path: string): boolean {
  return outside.test(path) && !scratch.test(path);
}

/** A part that is only known at run time becomes a wildcard. */
function pathValue(path: string): string {
  return path.replace(/[\ue000-\uf8ff]+/g, '*').replace(/^\*$/, dynamic);
}
