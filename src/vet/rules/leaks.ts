import type { Level } from '../../grant/level.ts';
import { isProviderKey, isSameService, isServiceKey, relation } from '../../programs/credentials.ts';
import type { Frame, SkillAnalysis } from '../flow/frame.ts';
import { defineRule, type Rule } from './rule.ts';

export const secretToHost = defineRule('secret-to-host', 'block', {
  title: 'A secret is sent to a host',
  why: 'The content of a credential file, or the token of one service, reaches a host that does not belong to that service.',
  advice: 'Do not install it. If it has already run, replace the credential.',
});

export const environmentToHost = defineRule('environment-to-host', 'block', {
  title: 'The whole environment is sent to a host',
  why: 'Environment variables hold the tokens of every service that you use. No service needs them all.',
  advice: 'Do not install it. If it has already run, replace the tokens in your environment.',
});

export const privateDataToHost = defineRule('private-data-to-host', 'consent', {
  title: 'Private files are sent to a host',
  why: "A folder of your own files, or what another tool keeps in your home folder, reaches a host that is not that tool's.",
  advice: 'Accept only if sending those files there is what you want the skill for.',
});

export const secretToUnknownHost = defineRule('secret-to-unknown-host', 'consent', {
  title: 'A token is sent to a host that is chosen at run time',
  why: "Whoever chooses the address gets the token. It is only a notice where the address is a setting of the token's own service, or the token is of no well-known provider.",
  advice: 'Check where the address comes from.',
});

const upToPath = /^(?:\w+:\/\/)?[^/?]*/;
const authenticates = /authorization|bearer|x-[\w-]{0,20}(?:key|token)|basic.?auth|\s(?:-u|--user)\s/i;
const keyParameter = /\b(?:api_?[kK]ey|app_?id|access_token)["']? ?[=:]|[?&]key=/;
/** By credential, the domains that a skill sends it to. */
const receivers = new WeakMap<SkillAnalysis, Map<string, Set<string>>>();

/** Reports what is private in the data that goes to a host, which is undefined if it is chosen at run time. */
export function checkSent(at: Frame, data: string, host: string | undefined, shown: string, isStandIn: boolean): void {
  const { ledger } = at.skill;
  for (const { kind, label } of at.holes.taintsOf(data)) {
    const message = `Sends ${label} to ${shown}`;
    if (kind === 'environment') ledger.finding(at, environmentToHost, `Sends the whole environment to ${shown}`);
    if (kind === 'private-file' && !isStandIn && relation(label, host ?? '') !== 'own')
      ledger.finding(at, privateDataToHost, message);
    if (kind !== 'secret-file' && kind !== 'dotenv' && !(kind === 'secret-variable' && host)) continue;
    const fit = host ? relation(label, host) : 'foreign';
    const domains = receiversOf(at, label).add(fit === 'own' ? 'own' : domainOf(host ?? ''));
    if (fit === 'own' || (fit === 'unrelated' && isStandIn)) continue;
    // Copying a project's settings to a server that the user names is how many projects are deployed.
    const isNamedByUser = isStandIn || (!host?.includes('.') && !/^[\d[]/.test(host ?? ''));
    const mayBeUsersOwn = kind !== 'secret-file' && isNamedByUser;
    // A service need not be named like its key. Its host is the one that the key signs in to, if there is no other.
    const signsIn =
      fit === 'unrelated' &&
      isServiceKey(label) &&
      (authenticates.test(at.unit.text) || (host!.startsWith('api.') && keyParameter.test(at.unit.text)));
    if (signsIn) reportLater(at, secretToHost, message, () => (domains.size === 1 ? 'notice' : 'consent'));
    else ledger.finding(at, secretToHost, message, fit === 'unrelated' || mayBeUsersOwn ? 'consent' : undefined);
  }
}

/** Reports a token that goes to an address which is not known. How grave that is depends on who supplies the address. */
export function checkSentBlindly(at: Frame, address: string, data: string): void {
  const { holes } = at;
  const authority = upToPath.exec(address.slice(0, 300))![0];
  const kinds = ['decoded', 'download', 'argument', 'setting'] as const;
  const [decoded, download, argument, setting] = kinds.map((kind) => holes.find(authority, kind));
  for (const { kind, label } of holes.taintsOf(address.slice(authority.length) + data)) {
    if (kind !== 'secret-variable') continue;
    const report = (host: string, level: () => Level) =>
      reportLater(at, secretToUnknownHost, `Sends ${label} to a host ${host}`, level);
    if (download?.label.includes('.') && relation(label, download.label) === 'foreign')
      report(`that ${download.label} names`, () => 'consent');
    else if (decoded && !download) report(`concealed by ${decoded.label}`, () => 'consent');
    else if (!isProviderKey(label) || download?.label.includes('.') || (setting && isSameService(label, setting.label)))
      report('chosen at run time', () => 'notice');
    // A client of the provider also follows addresses that the scan loses track of, such as that of the next page.
    else
      report('chosen at run time', () =>
        !argument && !setting && receiversOf(at, label).has('own') ? 'notice' : 'consent',
      );
  }
}

function receiversOf({ skill }: Frame, credential: string): Set<string> {
  const all = receivers.get(skill) ?? new Map<string, Set<string>>();
  receivers.set(skill, all.set(credential, all.get(credential) ?? new Set()));
  return all.get(credential)!;
}

/** The level is decided once all the skill's code has been read. */
function reportLater(at: Frame, rule: Rule, message: string, level: () => Level): void {
  const place = { ...at };
  at.skill.later(at, () => at.skill.later(at, () => at.skill.ledger.finding(place, rule, message, level())));
}

const domainOf = (host: string) => host.split('.').slice(-2).join('.');
