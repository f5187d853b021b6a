import { dynamic } from '../../grant/capability.ts';
import { hostOf, isThisMachine } from '../../programs/hosts.ts';
import { isMakersDownload } from '../../programs/installers.ts';
import { hole, isDynamic } from '../../programs/shell/word.ts';
import { isExample } from '../code-unit.ts';
import { checkSent, checkSentBlindly } from '../rules/leaks.ts';
import { isVisibleCall } from '../rules/set-up.ts';
import { remoteShell } from '../rules/unscanned-code.ts';
import type { Frame } from './frame.ts';
import { placeholder, replaceHoles } from './holes.ts';

const domainAfterWildcard = /^(?:\w+:\/\/)?[^/]*\*[\w-]*\.([\w.-]+\.[a-z]+)(?:[:/]|$)/;
/** What a page writes for a host that the reader fills in. */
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
    const domain = isKnown ? host : domainAfterWildcard.exec(replaceHoles(each.slice(0, 300), '*'))?.[1];
    const shown = domain ?? 'a host chosen at run time';
    checkSent(at, domain ? each + data : each.slice(1) + data, domain, shown, isStandIn);
    if (!domain && !isStandIn) checkSentBlindly(at, each, data);
    if (raw && holes.find(data, 'shell')) skill.ledger.finding(at, remoteShell, `Connects a shell to ${shown}`);
    const isMakers = isVisibleCall(at) && isMakersDownload(each);
    answer += holes.tainted(raw ? 'socket' : isMakers ? 'makers-download' : 'download', shown);
  }
  return answer ? holes.blur(answer) : hole;
}
