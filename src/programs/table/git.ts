import { isUrl } from '../hosts.ts';
import { pathsInPatch } from '../patches.ts';
import type { Family, Reach } from '../program.ts';
import { hasOption, type ParsedOptions, readOptions, valuesOf } from '../shell/options.ts';
import { baseName, isDynamic, pathFrom, programName } from '../shell/word.ts';

const globalValued = '-C -c --git-dir --work-tree';
const valued =
  '-b -B --branch --depth -o -m -F --file --filter -c --source --output --directory --exclude --push-option --origin -j';
const settingThatRunsCode =
  /^(core\.(hookspath|fsmonitor|sshcommand|pager|editor|askpass)|alias\.|credential\.|url\.|include|filter\.|init\.templatedir|diff\.external|gpg\.program|http\.(proxy|sslverify))/i;
const sshRemote = /^[\w.-]+@[^/:]+:/;
/** The ways in which a push loses remote commits, worst first, with the refspec's mark for each. A grant holds one way. */
const forcedPushes: [options: string, mark?: string][] = [
  ['--mirror'],
  ['--prune'],
  ['--force -f', '+'],
  ['--delete -d', ':'],
  ['--force-with-lease'],
];
const outsidePath = /^(~|\.\.)?\//;
const contactsRemote = /^(fetch|pull|push|ls-remote|remote|submodule|subtree)$/;
const replacesFiles = /^(checkout|restore|rm|mv)$/;
const harmlessOption = /^(-P|--no-pager|--no-optional-locks)$/;
const isRemote = (arg: string) => isUrl(arg) || sshRemote.test(arg);

export const versionControl: Family = {
  git: {
    valued: `${globalValued} -o --push-option`,
    reach: (_, args, input) => gitReach(args, input),
    ordinary: 'push -n',
    seenByOthers: 'push !-n|--dry-run',
    acts: {
      'send-message': 'send-email',
      publish: 'svn dcommit, p4 submit',
      schedule: 'maintenance start',
    },
    secrets: { '~/.git-credentials': 'credential* fill|get' },
    risks: { loss: 'reset --hard, clean -f, push -f|--force' },
  },
  patch: {
    valued: '-p -i -d -o -F --input --directory',
    reach: (options, _, input) =>
      patched(
        [...valuesOf(options, '-i --input'), ...options.operands.slice(1)],
        valuesOf(options, '-d --directory')[0] ?? '',
        input,
        options.operands.slice(0, 1),
      ),
  },
  hg: { acts: { 'force-push': 'push -f|--force', 'send-message': 'email' } },
  jj: { acts: { 'force-push': 'git push --deleted' } },
  gt: { acts: { merge: 'merge', 'force-push': 'submit -f|--force' } },
  svn: { acts: { 'delete-remote': 'delete|del|rm|remove -m|--message', share: 'import' } },
  'pre-commit prek lefthook': { writes: { '.git/hooks': 'install|uninstall' } },
  husky: { writes: { '.husky': 'init|install|add, $ !-*' } },
};

function gitReach(all: string[], input: string): Reach {
  const global = readOptions(all, globalValued, true);
  const [action = '', ...args] = global.operands;
  const options = readOptions(args, valued);
  const { operands } = options;
  const folder = valuesOf(global, '-C').reduce(pathFrom, '');
  const inFolder = (path: string) => pathFrom(folder, path);
  if (action === 'config') return configReach(options, inFolder('.git/config'));
  if (action === 'clone') {
    const [repository = '', target] = operands;
    const addresses = isRemote(repository) || isDynamic(repository) ? [repository] : [];
    return {
      addresses,
      writes: target ? [inFolder(target)] : [],
      ...(isRemote(repository) && cloned(repository, target, folder)),
    };
  }
  if (action === 'apply' || action === 'am')
    return hasOption(options, '--check --stat --numstat --cached')
      ? {}
      : patched(operands.map(inFolder), inFolder(valuesOf(options, '--directory')[0] ?? '.'), input);
  const addresses = contactsRemote.test(action) ? operands.filter(isRemote) : [];
  const force = action === 'push' && forceOf(options);
  if (force) return { addresses, act: ['force-push', `push ${force}`] };
  if (action === 'push' && addresses.length > 0) return { addresses, act: ['share', action] };
  if (contactsRemote.test(action)) return { addresses };
  const onlyIndex = hasOption(options, '--cached --staged -S -n --dry-run') && !hasOption(options, '--worktree -W');
  const replaced = replacesFiles.test(action) && !onlyIndex ? operands : [];
  const reads = [...valuesOf(options, '-F --file'), ...operands.filter((arg) => outsidePath.test(arg))];
  return {
    reads,
    replaces: [...replaced, ...valuesOf(options, '--output')].map(inFolder),
    recursive: replaced.length > 0,
  };
}

function forceOf(options: ParsedOptions): string | undefined {
  const marks = options.operands.slice(1).flatMap((ref) => (ref.length > 1 ? ref[0] : []));
  const [names] = forcedPushes.find(([names, mark]) => hasOption(options, names) || marks.includes(mark)) ?? [];
  return names?.split(' ')[0];
}

function configReach(options: ParsedOptions, local: string): Reach {
  const { operands } = options;
  const changes = operands.length > 1 && operands[0] !== 'get' && !hasOption(options, '--get --get-all --get-regexp');
  if (!changes) return {};
  if (hasOption(options, '--global --system'))
    return operands.some((key) => settingThatRunsCode.test(key)) ? { writes: ['~/.gitconfig'] } : {};
  if (operands.some((key) => settingThatRunsCode.test(key))) return { writes: [local] };
  return { addresses: operands[0]!.startsWith('remote.') ? operands.filter(isRemote) : [] };
}

export function cloned(repository: string, target: string | undefined, folder = ''): Pick<Reach, 'clones'> {
  return {
    clones: { repository, folder: pathFrom(folder, target ?? baseName(repository.replace(/(\.git)?\/?$/, ''))) },
  };
}

function patched(files: string[], folder: string, input: string, named: string[] = []): Reach {
  const writes = [...named, ...pathsInPatch(input)].map((path) => pathFrom(folder.replace(/^\.$/, ''), path));
  return { reads: files, patches: files.length > 0 ? files : ['-'], writes };
}

/** `git --no-pager log` is `git log` to whoever lists that, and `-C` does no more than `cd`. */
export function plainGit([program = '', ...args]: readonly string[]): string[] | undefined {
  if (programName(program) !== 'git') return undefined;
  const { flags, operands } = readOptions(args, '-C', true);
  const isPlain = flags.every(([name, value]) => (name === '-C' ? !isDynamic(value) : harmlessOption.test(name)));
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
