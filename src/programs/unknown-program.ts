import { isAmong } from '../text/word-list.ts';
import type { ActKind, ProgramAct } from './acts.ts';
import type { ParsedOptions } from './shell/options.ts';
import { withWildcards } from './shell/word.ts';

/** Verbs that mean the same in any tool. */
const verbs: [ActKind, string][] = [
  ['publish', 'publish'],
  ['deploy', 'deploy redeploy rollback promote'],
  ['delete-remote', 'delete destroy purge terminate teardown undeploy unpublish drop truncate wipe nuke deprovision'],
  ['share', 'upload share expose tunnel'],
  ['send-message', 'send tweet broadcast'],
  ['change-access', 'grant revoke invite'],
  ['change-remote', 'refund charge payout transfer'],
];
/** These are as often about local files, so they count only beside an option or address that says otherwise. */
const weakVerbs: [ActKind, string][] = [
  ['delete-remote', 'remove rm del reset flush gc prune clean empty'],
  ['deploy', 'apply push release up'],
  ['share', 'create'],
];
const meansIt =
  /^--(prod|production|live|remote|cloud|public|ssh=.*|(env|environment|stage|target|profile)=(prod|live).*|auto-approve|no-confirm)$/;
const bucket = /^(?!file:|https?:)[a-z\d]{2,8}:\/\//;
const harmless =
  'list ls get show view describe status help search find check test tests lint validate verify preview plan diff dry build docs notes log logs generate ' +
  'local dev cache tmp temp cookie cookies localstorage sessionstorage tab session keys key mouse drag browser worktree venv';
const secretNouns = 'secret secrets token tokens password passwords credential credentials';
const revealing = 'get show reveal read print export view dump decrypt access';
/** Some tools mark their shortcuts with a plus: `drive +delete`. */
const plainWord = /^\+?[a-z][a-z\d:_-]{0,40}$/i;
/** To `make` and the like, `release` is as often a kind of build. */
const releaseTask = /^((npm|pnpm|yarn|bun|rake) (run )?release|release\.sh)$/;
const mostSubcommands = 3;

/** The act of a program that has no entry, from the verbs among its first operands. A `push` that comes first uploads. */
export function actByVerbs(name: string, { operands, afterOption, spellings }: ParsedOptions): ProgramAct[] {
  const isVerb = (word: string) => verbs.some(([, list]) => isAmong(list, word));
  // A word after an option is most often its value.
  const all = operands.slice(0, 8).filter((word, index) => !afterOption.has(index) || (index === 0 && isVerb(word)));
  const end = [...all, ''].findIndex((word) => !plainWord.test(word));
  const subcommands = all.slice(0, Math.min(end, mostSubcommands));
  const isRemote = spellings.some((option) => meansIt.test(option)) || operands.some((word) => bucket.test(word));
  const known = isRemote ? [...verbs, ...weakVerbs] : verbs;
  const seen: string[] = [];
  for (const [index, subcommand] of subcommands.entries()) {
    seen.push(...partsOf(subcommand));
    const has = (list: string) => seen.some((word) => isAmong(list, word));
    const kind =
      has(secretNouns) && has(revealing)
        ? 'read-secrets'
        : has(harmless)
          ? undefined
          : (known.find(([, list]) => has(list))?.[0] ?? (subcommands[0] === 'push' ? 'share' : undefined));
    if (kind) return [inferred(kind, [name, ...subcommands.slice(0, index + 1)].join(' '))];
  }
  return [];
}

/** The act of a task or script, from its name or first argument: `deploy.sh`, `npm run docs:publish`, `./ops destroy`. */
export function actByName(name: string, command: string, [first = '']: string[]): ProgramAct[] {
  const argument = plainWord.test(first) ? partsOf(first) : [];
  const parts = [...partsOf(name.replace(/\.\w+$/, '')), ...argument];
  if (name.includes('=') || parts.some((part) => part !== 'docs' && isAmong(harmless, part))) return [];
  const has = (list: string) => parts.some((part) => isAmong(list, part));
  if (has('db database') && has('drop wipe purge truncate reset') && has('drop wipe prod production'))
    return [inferred('delete-data', command)];
  const kind = has('deploy')
    ? 'deploy'
    : has('publish')
      ? 'publish'
      : has('destroy teardown')
        ? 'delete-cloud'
        : undefined;
  if (kind) return [inferred(kind, command)];
  return releaseTask.test(command) ? [inferred('publish', command)] : [];
}

function partsOf(word: string): string[] {
  return word
    .replace(/(?<=[a-z])(?=[A-Z])/g, '-')
    .toLowerCase()
    .split(/[+:_.-]/);
}

function inferred(kind: ActKind, command: string): ProgramAct {
  return { kind, command: withWildcards(command), inferred: true };
}
