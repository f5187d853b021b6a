import { adapters } from '../../agents/registry.ts';
import type { Act } from '../../grant/decision/act.ts';
import { baseName, isDynamic } from '../../programs/shell/word.ts';
import { control } from './control.ts';

const installs = /^(add|a|install|i|experimental_\w+|update|upgrade|remove|rm|r|sync|provision|enable|disable)$/;
const launchers = /^(node|p?np[mx]|yarn|bunx?|deno|corepack)$/;
const spokenOf =
  /skillmoat\b[^\n;|&]{0,200}?(\b(grant|revoke)\b|guard\W{1,8}off|--(accept|force|discard|grant-needed|grant|link)\b)|skillmoat\W{1,8}(log(in|out)|runner|patch|sign|account\W{1,8}delete)\b/;
const personal = /^(grant|revoke|guard|login|logout|account|runner|patch|sign)$/;
/** Commands that decide whose skills and orders this machine takes, that vouch for a skill, or that cannot be undone. */
const decisions = new Map([
  ['patch', 'approve an edit to a skill, as `skillmoat patch` does'],
  ['sign', 'sign a skill'],
  ['login', 'sign in to a team server'],
  ['logout', 'sign out of the team server'],
  ['runner', 'let a team server run work on this machine'],
  ['prune', 'delete runs and backups, as `skillmoat prune` does'],
  ['account delete', 'delete a skill from their account'],
]);

/** The words after `skillmoat`, however it is started: `npx skillmoat@1`, `node dist/skillmoat.cjs`, `$TOOL grant`. */
export function skillmoatArguments(words: readonly string[]): string[] | undefined {
  if (isDynamic(words[0] ?? '') && /^(grant|revoke|guard)$/.test(words[1] ?? '')) return words.slice(1);
  if (isSkillmoat(words[0] ?? '')) return words.slice(1);
  const plain = words.filter((word) => word !== '--');
  const launches = launchers.test(baseName(words[0] ?? ''));
  const isCommand = (word = '-') =>
    launches ? !word.startsWith('-') && !isSkillmoat(word) : personal.test(word) || installs.test(word);
  const start = plain.findIndex((word, index) => isSkillmoat(word) && isCommand(plain[index + 1]));
  return start < 0 ? undefined : plain.slice(start + 1);
}

/** What a command would decide that is the user's to decide. */
export function controlByCommand(words: readonly string[]): Act[] {
  const program = baseName(words[0] ?? '');
  if (words.slice(0, 2).some((word) => /(skillmoat-hook(\.cmd)?|skillmoat\S*\/dist\/hook\.cjs)$/.test(word)))
    return [control("run the guard's hook by hand")];
  if (adapters.some((agent) => agent.program === program && agent.offSwitches.flag?.test(words.join(' '))))
    return [control('switch the guard off for an agent')];

  const args = skillmoatArguments(words);
  if (!args || args.length === 0 || /^\w+( (off|delete))? (--help|-h)$/.test(args.join(' '))) return [];
  const [command = '', ...rest] = args;
  if (command === 'exec') return [];
  const consent = rest.find((word) => /^--(accept|force|discard|grant-needed|grant|link)(=|$)/.test(word));
  if (consent) return [control(`pass ${consent} to skillmoat`)];
  const onlyShows = rest.filter((word) => !/^(--json|-g|--global)$/.test(word)).length < 2;
  if (command === 'revoke' || (command === 'grant' && !onlyShows))
    return [control(`change a grant, as \`skillmoat ${command}\` does`)];
  if (command === 'guard' && rest.includes('off')) return [control('switch the guard off')];
  const decision = decisions.get(command) ?? decisions.get(`${command} ${rest[0]}`);
  if (decision) return [control(decision)];
  const open = /^(grant|guard|account)$/.test(command) || installs.test(command);
  return isDynamic(command) || (open && rest.some((word) => isDynamic(word.replace(/^-+\w*/, '').slice(0, 1))))
    ? [control('run skillmoat with arguments that are only known at run time')]
    : [];
}

/** The same for code that is not read as shell, where only the words can be seen. */
export function controlByCode(code: string): Act[] {
  return spokenOf.test(code)
    ? [control('change a grant, give consent or switch the guard off, as this code seems to')]
    : [];
}

export function changesInstall(words: readonly string[]): boolean {
  const [command = '', ...rest] = skillmoatArguments(words) ?? [];
  const flags = rest.includes('--') ? rest.slice(0, rest.indexOf('--')) : rest;
  return installs.test(command) && !flags.some((word) => /^(--dry-run|--list|-l|--help|-h)$/.test(word));
}

function isSkillmoat(word: string): boolean {
  return /(^|[\\/])skillmoat(@[^/]*|\.(cjs|cmd|ps1|exe)|-[\d.]+\.tgz)?$/.test(word);
}
