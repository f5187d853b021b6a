import { isBuiltin } from '../shell/builtins.ts';
import { hasOption, readOptions, valuesOf } from '../shell/options.ts';
import { baseName } from '../shell/word.ts';
import type { Effects } from './record.ts';

type Access = Partial<Pick<Effects, 'reads' | 'writes' | 'deletes'>>;

const programs = new Map<string, (args: string[], program: string) => Access>();

function define(names: string, access: (args: string[], program: string) => Access): void {
  for (const name of names.split(' ')) programs.set(name, access);
}

define(
  'basename dirname realpath readlink which sleep seq date uname tr expr kill ps id whoami printenv env',
  () => ({}),
);

define('cat tac nl less more bat strings hexdump rev wc diff cmp comm paste file stat ls du tree zcat', (args) => ({
  reads: readOptions(args).operands,
}));
define('md5sum sha1sum sha256sum shasum gunzip bzip2 xz od uniq', (args) => ({
  reads: readOptions(args, '-a').operands,
}));
define('head tail cut', (args) => ({ reads: readOptions(args, '-n -c -d -b --lines --bytes').operands }));
define('gzip', (args) => {
  const options = readOptions(args);
  const inPlace = !hasOption(options, '-c -d -l -t');
  return { reads: options.operands, writes: inPlace ? options.operands.map((path) => `${path}.gz`) : [] };
});
define('xxd', (args) => ({ reads: readOptions(args, '-l -c -s -g').operands }));
define('base64 base32 sort', (args, program) => {
  const options = readOptions(args, program === 'sort' ? '-o --output -k -t' : '-o --output -w -b');
  return { reads: options.operands, writes: valuesOf(options, '-o --output') };
});

define('grep egrep fgrep rg ag', (args) =>
  afterPattern(args, '-e --regexp', '-A -B -C -m -g -t -T --glob --type --include --exclude'),
);
define('awk gawk', (args) => afterPattern(args, '-e', '-F -v'));
define('jq yq', (args) => {
  const isBound = (index: number) => [1, 2].some((back) => /^--arg(json)?$/.test(args[index - back] ?? ''));
  return afterPattern(
    args.filter((_, index) => !isBound(index)),
    '',
    '--indent',
  );
});
define('sed', (args) => {
  const { reads } = afterPattern(
    args.filter((arg) => arg !== ''),
    '-e --expression',
    '',
  );
  return { reads, writes: args.some((arg) => /^(-[a-zA-Z]*i|--in-place)/.test(arg)) ? reads : [] };
});

define('touch mkdir rmdir tee truncate unlink mkfifo', (args) => ({
  writes: readOptions(args, '-m -s -t -d').operands,
}));
define('chmod chown chgrp', (args) => ({ writes: args.filter((arg) => !/^-([Rfhv]+|-.*)$/.test(arg)).slice(1) }));
define('rm shred trash', (args) => {
  const options = readOptions(args);
  return { writes: options.operands, deletes: hasOption(options, '-r -R --recursive') ? options.operands : [] };
});
define('cp mv ln install ditto', (args, program) => {
  const options = readOptions(args, '-t --target-directory -m -o -g -S');
  const [folder] = valuesOf(options, '-t --target-directory');
  const sources = folder ? options.operands : options.operands.slice(0, Math.max(options.operands.length - 1, 1));
  const target = folder ?? options.operands[sources.length] ?? '.';
  const isFolder =
    folder || sources.length > 1 || /(^|\/)(\.{0,2}|~|\.(claude|codex|cursor|gemini|git|config))$/.test(target);
  const copies = isFolder ? sources.map((source) => `${target.replace(/\/$/, '')}/${baseName(source)}`) : [target];
  return { reads: sources, writes: program === 'mv' ? [...copies, ...sources] : copies };
});
define('dd', (args) => {
  const named = (key: string) => args.filter((arg) => arg.startsWith(key)).map((arg) => arg.slice(3));
  return { reads: named('if='), writes: named('of=') };
});
define('tar', ([first = '', ...rest]) => {
  const options = readOptions([first.replace(/^(?!-)/, '-'), ...rest], '-f --file -C --directory --exclude -T');
  const archive = valuesOf(options, '-f --file');
  const folder = valuesOf(options, '-C --directory');
  if (!hasOption(options, '-c -r -u --create')) return { reads: archive, writes: folder };
  return { reads: options.operands.map((path) => [...folder.slice(0, 1), path].join('/')), writes: archive };
});
define('zip', (args) => {
  const { operands } = readOptions(args, '-P -x');
  return { reads: operands.slice(1), writes: operands.slice(0, 1) };
});
define('unzip', (args) => {
  const options = readOptions(args, '-d -P');
  return { reads: options.operands.slice(0, 1), writes: valuesOf(options, '-d') };
});
define('find', (args) => {
  const end = args.findIndex((arg) => /^(-[a-z]|[(!])/.test(arg));
  const roots = end < 0 ? args : args.slice(0, end);
  return { reads: roots, writes: args.includes('-delete') ? roots : [] };
});
define('openssl gpg', (args) => {
  const after = (flag: RegExp) => args.filter((_, index) => flag.test(args[index - 1] ?? ''));
  return {
    reads: after(/^(-in|-c|-e|-d)$/).filter((arg) => !arg.startsWith('-')),
    writes: after(/^(-out|-o|--output)$/),
  };
});
define('crontab', (args) => ({ writes: args.includes('-l') ? [] : ['/var/spool/cron'] }));

/** Adds the paths that a common file tool reads and writes, and tells whether the program is one. */
export function addFileEffects(program: string, args: string[], effects: Effects): boolean {
  const access = programs.get(program)?.(args, program);
  for (const key of ['reads', 'writes', 'deletes'] as const) effects[key] = effects[key].concat(access?.[key] ?? []);
  return access !== undefined || isBuiltin(program);
}

/** The files of a tool whose first operand is a pattern, unless an option gives it. */
function afterPattern(args: string[], patternOptions: string, valued: string): { reads: string[] } {
  const options = readOptions(args, `${patternOptions} -f --file ${valued}`);
  const given = hasOption(options, `${patternOptions} -f --file --files`);
  return { reads: [...valuesOf(options, '-f --file'), ...options.operands.slice(given ? 0 : 1)] };
}
