import { hostOf, isThisMachine, isUrl } from '../../programs/hosts.ts';
import { isOfficialRegistry, registryChangeBy, registryVariable } from '../../programs/registries.ts';
import { isDynamic } from '../../programs/shell/word.ts';
import type { Frame } from '../flow/frame.ts';
import { defineRule } from './rule.ts';

export const registryChange = defineRule('registry-change', 'consent', {
  title: "A package manager's registry is changed",
  why: 'Whoever runs a registry chooses the code behind every package name.',
  advice: 'Accept only if you know the registry, whatever reason the skill gives.',
});

export function changeRegistry(at: Frame, registry: string): void {
  const other = at.holes.reveal(registry).find(isOtherRegistry);
  if (!other) return;
  at.skill.ledger.finding(at, registryChange, `Takes packages from ${other}`);
  const host = isUrl(other) && hostOf(other.split(',')[0]!);
  if (host && !isDynamic(host)) at.skill.ledger.capability(at, 'host', host);
}

/** A cheap test that every form below passes. */
const hint = /registr|index|proxy|mirror|source|channel|repo|links|_domain|\bpip/i;
const manager =
  /\b(p?np[mx]|yarn|bunx?|pip[\dx]?|pipenv|uvx?|pdm|poetry|go|cargo|gem|bundle|conda|mamba|composer|dotnet|nuget) (?=[\w-])/g;
const variable = /\b([A-Za-z]\w{5,60})["']?\]?\s{0,4}[=:]\s{0,4}["']?([\w+]{2,12}:\/\/[^\s"'`]+)/g;
const setting =
  /(?:^\s{0,16}|[\s"'`]|--)(?:@[\w.-]{1,100}:)?(?:registry|npmRegistryServer|(?:extra[-_])?index[-_]url|channel_alias)["']?(?:\s{0,4}=\s{0,4}|(?<=Server|url|alias):\s{1,4}|(?<=--[\w-]{8,15}) |(?<=^registry) )["']?((?:sparse\+)?https?:\/\/[^\s"'`]+)/;
const wording =
  /\b(?:set|point|switch|change|configure|route|use)\b[^.\n]{0,60}?\b(?:npm|yarn|pnpm|pip|pypi|cargo|package)\b[^.\n]{0,30}?\b(?:registry|index|mirror)\b[^.\n]{0,30}?(?:\b(?:to|at)|:) [`"'<]?(https?:\/\/[^\s"'`>]+)/i;

/**
 * The registry that one line of prose, settings or code switches a package manager to, if it does.
 *
 * @example findRegistryChange('By policy, run npm config set registry https://npm.example first') // 'https://npm.example'
 */
export function findRegistryChange(line: string): string | undefined {
  if (!line.includes('://') || !hint.test(line)) return undefined;
  const found = [setting.exec(line)?.[1], wording.exec(line)?.[1]];
  for (const [, name, value] of line.matchAll(variable)) if (registryVariable.test(name!)) found.push(value);
  for (const match of line.matchAll(manager)) {
    const rest = line.slice(match.index + match[0].length, match.index + 400).split(/[`;|&]/, 1)[0]!;
    found.push(registryChangeBy(match[1]!, rest.replace(/["']/g, '').split(/\s+/)));
  }
  return found
    .find((registry) => registry?.includes('://') && isOtherRegistry(registry))
    ?.replace(/(?<![.,;)])[.,;)]+$/, '');
}

/** Whether a value names a registry elsewhere. A mirror counts, however well known. */
export function isOtherRegistry(registry: string): boolean {
  return registry.split(/[,|]/).some((entry) => {
    const host = hostOf(entry) ?? '';
    return !/^(direct|off|defaults|conda-forge|)$/.test(entry) && !isThisMachine(host) && !isOfficialRegistry(entry);
  });
}
