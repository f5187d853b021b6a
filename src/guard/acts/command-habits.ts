import type { Effects } from '../../programs/effects.ts';
import { hasOption, readOptions, valuesOf } from '../../programs/shell/options.ts';
import { isDynamic, pathFrom, baseName } from '../../programs/shell/word.ts';

/** Commands that print a stored secret or install something that runs later, and the place that they do not name. */
const unnamed: [command: RegExp, access: 'read' | 'write', path: string][] = [
  [/^gh auth (token|status (.* )?(-t|--show-token))( |$)/, 'read', '~/.config/gh'],
  [/^git credential(-\S+)? (fill|get)( |$)/, 'read', '~/.git-credentials'],
  [/^security (find-\w+-password|dump-keychain)( |$)/, 'read', '~/Library/Keychains'],
  [/^aws configure (export-credentials|get \S*(secret|token))/, 'read', '~/.aws'],
  [/^(pre-commit|prek|lefthook) (un)?install( |$)/, 'write', '.git/hooks'],
  [/^((p?npx|bunx|p?npm exec|pnpm|yarn) (-\S+ )*)?husky(@\S+)?( init| install| add|$)/, 'write', '.husky'],
  [/^launchctl (load|bootstrap|submit) /, 'write', '~/Library/LaunchAgents'],
  [/^systemctl (-\S+ )*enable /, 'write', '~/.config/systemd'],
];

export function unnamedPaths([program = '', ...args]: readonly string[], wanted: 'read' | 'write'): string[] {
  const start = [baseName(program), ...args.slice(0, 6)].join(' ').slice(0, 256);
  return unnamed.flatMap(([command, access, path]) => (access === wanted && command.test(start) ? path : []));
}

/** Whether a program that usually only reads its files is told to rewrite them. */
export function editsInPlace([program = '', ...args]: readonly string[]): boolean {
  if (baseName(program) === 'yq') return hasOption(readOptions(args), '-i --inplace --in-place');
  return /^g?awk$/.test(baseName(program)) && args.some((arg) => /^(-i|--include=)?inplace$/.test(arg));
}

/** Whether a program of which nothing else is known is one that only checks or prints the files that it is given. */
export function onlyChecks([program = '', ...args]: readonly string[], { runs }: Effects): boolean {
  // A second file would be its output.
  if (runs?.from === 'module')
    return runs.value === 'json.tool' && readOptions(runs.args, '--indent').operands.length < 2;
  const [name = '', ...rest] = /^(p?npx|bunx)$/.test(program) ? args : [baseName(program), ...args];
  if (name !== 'prettier') return name === 'shellcheck';
  return !hasOption(readOptions(rest), '-w --write --cache-location');
}

/** The files that git is told to replace, move, delete or print to, by name. */
export function replacedByGit([program = '', ...args]: readonly string[]): string[] {
  if (baseName(program) !== 'git') return [];
  const global = readOptions(args, '-C -c --git-dir --work-tree', true);
  const [action = '', ...rest] = global.operands;
  const options = readOptions(rest, '-b -B -s --source --output');
  const onlyIndex = hasOption(options, '--cached --staged -S -n --dry-run') && !hasOption(options, '--worktree -W');
  const replaces = /^(checkout|restore|rm|mv)$/.test(action) && !onlyIndex;
  const folder = valuesOf(global, '-C').reduce(pathFrom, '');
  return [...(replaces ? options.operands : []), ...valuesOf(options, '--output')].map((path) =>
    pathFrom(folder, path),
  );
}

/** `git --no-pager log` is `git log` to whoever lists that, and `-C` does no more than `cd`. */
export function plainGit([program = '', ...args]: readonly string[]): string[] | undefined {
  if (baseName(program) !== 'git') return undefined;
  const { flags, operands } = readOptions(args, '-C', true);
  const isPlain = flags.every(([name, value]) =>
    name === '-C' ? !isDynamic(value) : /^(-P|--no-pager|--no-optional-locks)$/.test(name),
  );
  return flags.length > 0 && isPlain ? [program, ...operands] : undefined;
}

const plainRead =
  /(?<![\w.])open\((["'])[^"'\n]{1,256}\1(, ?["']r[bt]?["'])?(, ?encoding=["'][\w-]+["'])?\)|\b(require|readFileSync)\((["'])[^"'\n]{1,256}\5|\bPath\((["'])[^"'\n]{1,256}\6\)\.read_(text|bytes)\(/g;

/** Inline code without the calls that can only read the file that they name. */
export function withoutPlainReads(code: string): string {
  return code.replace(plainRead, ' ');
}
