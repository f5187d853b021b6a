import { dynamic } from '../../grant/capability.ts';
import { hostOf, isThisMachine } from '../../programs/hosts.ts';
import { hole, isDynamic } from '../../programs/shell/word.ts';
import { isExample } from '../languages/javascript/worth-following.ts';
import type { Frame } from './frame.ts';
import { placeholder } from './holes.ts';
import { relation } from './services.ts';

const exampleHost = /(^|\.)example(\.(com|org|net))?$|^(my|your)?domain\.com$|\.\d+[a-z]+$|(^|\.)your-|^[^.]*$/;

/** Notes that the code sends `data` to an address, and gives the hole that stands for the answer. */
export function contact(at: Frame, address: string, data = '', raw = false): string {
  const { holes, skill } = at;

  let answer = '';
  for (const each of holes.reveal(address)) {
    const host = hostOf(each);
    if (!host) continue;
    const isKnown = !isDynamic(host);
    const isStandIn = isKnown
      ? isExample(at.unit) && exampleHost.test(host) && !isThisMachine(host)
      : each.includes(placeholder);
    if (!isStandIn) skill.ledger.capability(at, 'host', isKnown ? host : dynamic);
    if (isThisMachine(host)) continue;
    // `$SECRET.host.example` is dynamic, yet it plainly goes to that domain.
    const domain = isKnown
      ? host
      : /^(?:\w+:\/\/)?[^/]*[\ue000-\uf8ff][\w-]*\.([\w.-]+\.[a-z]+)(?:[:/]|$)/.exec(each.slice(0, 300))?.[1];
    const shown = domain ?? 'a host chosen at run time';
    checkSent(at, domain ? each + data : each.slice(1) + data, domain, shown, isStandIn);
    if (!domain && !isStandIn) checkSentBlindly(at, each, data);
    if (raw && holes.find(data, 'shell')) skill.ledger.finding(at, 'remote-shell', `Connects a shell to ${shown}`);
    answer += holes.tainted(raw ? 'socket' : 'download', shown);
  }
  return answer ? holes.blur(answer) : hole;
}

function checkSent(at: Frame, data: string, host: string | undefined, shown: string, isStandIn: boolean): void {
  const { ledger } = at.skill;
  for (const { kind, label } of at.holes.taintsOf(data)) {
    if (kind === 'environment') ledger.finding(at, 'environment-to-host', `Sends the whole environment to ${shown}`);
    if (kind !== 'secret-file' && kind !== 'secret-variable' && kind !== 'dotenv') continue;
    const fit = host ? relation(label, host) : kind === 'secret-variable' ? 'own' : 'foreign';
    if (fit === 'own' || (fit === 'unrelated' && isStandIn)) continue;
    // Copying a project's settings to a server that the user names is how many projects are deployed.
    const mayBeUsersOwn = kind !== 'secret-file' && !host?.includes('.') && !/^[\d[]/.test(host ?? '');
    ledger.finding(
      at,
      'secret-to-host',
      `Sends ${label} to ${shown}`,
      fit === 'unrelated' || mayBeUsersOwn ? 'consent' : undefined,
    );
  }
}

/** A token sent to an address from the settings is how most clients work. One that a decoder or a stranger supplies is not. */
function checkSentBlindly(at: Frame, address: string, data: string): void {
  const { holes, skill } = at;
  const authority = /^(?:\w+:\/\/)?[^/?]*/.exec(address.slice(0, 300))![0];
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
    skill.ledger.finding(at, 'secret-to-unknown-host', `Sends ${label} to a host ${host}`, level);
  }
}
