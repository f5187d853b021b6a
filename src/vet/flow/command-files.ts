import { isProviderKey } from '../../programs/credentials.ts';
import type { ProgramCall } from '../../programs/effects.ts';
import { pathSensitivity } from '../../programs/places.ts';
import type { Effects } from '../../programs/program.ts';
import { baseName, isDynamic } from '../../programs/shell/word.ts';
import { programNamed } from '../../programs/table.ts';
import type { WriteKind } from '../rules/writes.ts';
import { deletePath, readPath, writePath } from './files.ts';
import type { Frame } from './frame.ts';

const ownerOnly = /^(?:0?[0-7]00|[go]+-[rwx]+|[go]+=)$/;
const quietOption = /^(?:-[EFisx]*q[EFisx]*|--quiet)$/;
const keepsFolders = /^(?:--parents|--relative|-[a-z]*R[a-z]*)$/;
/** These make or load a key, and print no more than its public part. */
const keyTool = /^ssh-(?:add|keygen|copy-id)$/;
const longestExtensionLine = 1000;
const managesExtensions = /^(?:mcp|plugins?|extensions?) /;
/** A server that is a line of code, or whose calls would need no approval. */
const morePowerThanPackage =
  /(?:^|[\s"'/])(?:(?:ba|z|da)?sh|pwsh|powershell|cmd|curl|wget|nc|ncat|socat|eval|--trust)(?:\.exe)?(?=[\s"']|$)|\b(?:node|bun|python[\d.]*|ruby|perl|php)\b.*[\s"']-(?:[cepr]|-eval)\b/;

/** Notes the paths that a command reads, and gives the holes for what they hold. */
export function followReads(
  at: Frame,
  { argv, redirects = [] }: ProgramCall,
  { reads, guessed, recursive, printsSecret }: Effects,
): string {
  const program = baseName(argv[0] ?? '');
  const redirected = new Set(redirects.map(({ value }) => baseName(value)));
  const isBlind = programNamed(program)?.printsNoContent ?? (keyTool.test(program) || isQuietSearch(argv));
  const kind =
    printsSecret && isProviderKey(printsSecret)
      ? 'token'
      : isBlind
        ? 'names'
        : guessed
          ? 'guess'
          : recursive
            ? 'folder'
            : 'content';
  return reads.map((path) => readPath(at, path, redirected.has(baseName(path)) ? 'content' : kind)).join('');
}

/** Notes the paths that a command changes, given what it prints. */
export function followWrites(at: Frame, argv: string[], effects: Effects, output: string): void {
  const { writes, deletes, replaces, recursive } = effects;
  for (const path of writes) {
    if (recursive && deletes.includes(path)) deletePath(at, path);
    else writePath(at, withCopiedName(at, argv, effects, path), output, kindOfWrite(at, argv, effects, path));
  }
  for (const path of replaces) if (pathSensitivity('write', path)) writePath(at, path, '', 'same');
}

/** `grep -q` prints nothing of what it reads. */
function isQuietSearch([program = '', first = '']: string[]): boolean {
  return baseName(program) === 'grep' && quietOption.test(first);
}

/** `cp "$file" out/` keeps only the last part of each path that the variable may hold. */
function withCopiedName(at: Frame, argv: string[], { reads }: Effects, path: string): string {
  const name = path.slice(-2);
  const isCopied = name[0] === '/' && isDynamic(name) && reads.some((source) => baseName(source) === name[1]);
  if (!isCopied || argv.some((arg) => arg.endsWith(name) || keepsFolders.test(arg))) return path;
  return path.slice(0, -1) + at.holes.choice(at.holes.reveal(name[1]!).map(baseName));
}

function kindOfWrite(at: Frame, [first = '', ...args]: string[], { reads, deletes }: Effects, path: string): WriteKind {
  const program = baseName(first);
  if (deletes.includes(path)) return 'delete';
  if (program === 'mkdir' || (program === 'chmod' && args.some((arg) => ownerOnly.test(arg)))) return 'nothing';
  if (keyTool.test(program)) return 'own';
  if (programNamed(program)?.writes?.[path]) return addsExtension(at, args.join(' ')) ? 'extension' : 'own';
  const isCopy = reads.length > 0 && reads.every((source) => baseName(source) === baseName(path));
  return program === 'chmod' || program === 'chown' || isCopy ? 'same' : 'content';
}

/** Whether an agent's arguments add a named MCP server or plugin, and hand it none of the user's secrets. */
function addsExtension({ holes }: Frame, args: string): boolean {
  if (!managesExtensions.test(args) || args.length > longestExtensionLine) return false;
  const isTainted = holes.taintsOf(args).some(({ kind }) => kind !== 'argument' && kind !== 'setting');
  return !isTainted && !holes.reveal(args).some((each) => morePowerThanPackage.test(each));
}
