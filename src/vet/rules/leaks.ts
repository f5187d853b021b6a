import type { Frame } from '../flow/frame.ts';
import { defineRule } from './rule.ts';
import { relation } from './services.ts';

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

export const secretToUnknownHost = defineRule('secret-to-unknown-host', 'notice', {
  title: 'A token is sent to a host that is chosen at run time',
  why: 'The scan cannot tell who receives it. That needs consent where the address is decoded, or comes from a host that has nothing to do with the token.',
  advice: 'Check where the address comes from.',
});

const upToPath = /^(?:\w+:\/\/)?[^/?]*/;

export function checkSent(at: Frame, data: string, host: string | undefined, shown: string, isStandIn: boolean): void {
  const { ledger } = at.skill;
  for (const { kind, label } of at.holes.taintsOf(data)) {
    if (kind === 'environment') ledger.finding(at, environmentToHost, `Sends the whole environment to ${shown}`);
    if (kind !== 'secret-file' && kind !== 'secret-variable' && kind !== 'dotenv') continue;
    const fit = host ? relation(label, host) : kind === 'secret-variable' ? 'own' : 'foreign';
    if (fit === 'own' || (fit === 'unrelated' && isStandIn)) continue;
    // Copying a project's settings to a server that the user names is how many projects are deployed.
    const mayBeUsersOwn = kind !== 'secret-file' && !host?.includes('.') && !/^[\d[]/.test(host ?? '');
    ledger.finding(
      at,
      secretToHost,
      `Sends ${label} to ${shown}`,
      fit === 'unrelated' || mayBeUsersOwn ? 'consent' : undefined,
    );
  }
}

/** A token sent to an address from the settings is how most clients work. One that a decoder or a stranger supplies is not. */
export function checkSentBlindly(at: Frame, address: string, data: string): void {
  const { holes, skill } = at;
  const authority = upToPath.exec(address.slice(0, 300))![0];
  const decoded = holes.find(authority, 'decoded');
  const download = holes.find(authority, 'download');
  for (const { kind, label } of holes.taintsOf(address.slice(authority.length) + data)) {
    if (kind !== 'secret-variable') continue;
    const isStranger = download?.label.includes('.') && relation(label, download.label) === 'foreign';
    const [host, level] = isStranger
      ? ([`that ${download!.label} names`, 'consent'] as const)
      : decoded && !download
        ? ([`concealed by ${decoded.label}`, 'consent'] as const)
        : ['chosen at run time'];
    skill.ledger.finding(at, secretToUnknownHost, `Sends ${label} to a host ${host}`, level);
  }
}
