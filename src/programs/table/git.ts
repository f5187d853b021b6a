import { isUrl } from '../hosts.ts';
import type { Family, Reach } from '../program.ts';
import { hasOption, readOptions, valuesOf } from '../shell/options.ts';
import { isDynamic, pathFrom, programName } from '../shell/word.ts';

const globalValued = '-C -c --git-dir --work-tree';
const settingThatRunsCode =
  /^(core\.(hookspath|fsmonitor|sshcommand|pager|editor)|alias\.|credential\.|url\.|include|filter\.|init\.templatedir)/i;
const sshRemote = /^[\w.-]+@[^/:]+:/;
const outsidePath = /^(~|\.\.)?\//;
const isRemote = (arg: string) => isUrl(arg) || sshRemote.test(arg);

export const git: Family = {
  git: {
    valued: globalValued,
    reach: (_, args) => gitReach(args),
    secrets: { '~/.git-credentials': 'credential* fill|get' },
    risks: { loss: 'reset --hard, clean -f, push -f|--force' },
  },
};

function gitReach(all: string[]): Reach {
  const global = readOptions(all, globalValued, true);
  const [action = '', ...args] = global.operands;
  const options = readOptions(args, '-b -B --branch --depth -o -m -F --file --filter -c --source --output');
  const { operands } = options;
  const inFolder = (path: string) => pathFrom(valuesOf(global, '-C').reduce(pathFrom, ''), path);
  if (action === 'config') {
    const changes = operands.length > 1 && operands[0] !== 'get' && !hasOption(options, '--get --get-all --get-regexp');
    if (!changes || !operands.some((key) => settingThatRunsCode.test(key))) return {};
    return { writes: [hasOption(options, '--global --system') ? '~/.gitconfig' : inFolder('.git/config')] };
  }
  if (action === 'clone')
    return {
      addresses: operands.slice(0, 1).filter((arg) => isRemote(arg) || isDynamic(arg)),
      writes: operands.slice(1, 2),
    };
  if (/^(fetch|pull|push|ls-remote|remote|submodule)$/.test(action)) return { addresses: operands.filter(isRemote) };
  const onlyIndex = hasOption(options, '--cached --staged -S -n --dry-run') && !hasOption(options, '--worktree -W');
  const replaced = /^(checkout|restore|rm|mv)$/.test(action) && !onlyIndex ? operands : [];
  const reads = [...valuesOf(options, '-F --file'), ...operands.filter((arg) => outsidePath.test(arg))];
  return { reads, replaces: [...replaced, ...valuesOf(options, '--output')].map(inFolder) };
}

/** `git --no-pager log` is `git log` to whoever lists that, and `-C` does no more than `cd`. */
export function plainGit([program = '', ...args]: readonly string[]): string[] | undefined {
  if (programName(program) !== 'git') return undefined;
  const { flags, operands } = readOptions(args, '-C', true);
  const isPlain = flags.every(([name, value]) =>
    name === '-C' ? !isDynamic(value) : /^(-P|--no-pager|--no-optional-locks)$/.test(name),
  );
  return flags.length > 0 && isPlain ? [program, ...operands] : undefined;
}

const gitQuery =
  /^(?:(?:status|diff|log|show|rev-parse|rev-list|merge-base|describe|ls-files|shortlog|blame)(?: |$)|(?:branch|tag|remote)(?: (?:-[arv]+|--show-current|--list))*$|remote get-url |(?:stash|worktree) list$|config (?:--get )?user\.\w+$)/;
const writesOrRuns = /^--(?:ou|ext|textc)/;

/** Whether a command only asks git about the repository. */
export function isGitQuery(argv: readonly string[]): boolean {
  const [program = '', ...args] = plainGit(argv) ?? argv;
  return (
    programName(program) === 'git' &&
    gitQuery.test(args.join(' ')) &&
    !args.some((arg) => isDynamic(arg) || writesOrRuns.test(arg))
  );
}
