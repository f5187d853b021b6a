import { isAddressUrl, namesHost } from './hosts.ts';

const beforeValue = /^(--?[\w-]+=)?((\w+=)?@)?/;
const looksLikePath = /^(~|\.{1,2})?\/\S|^~$|^\.\w|^[\w\ue000-\uf8ff.-]+\/\S*$/;
const hostOption = /^--(host|hostname|server|endpoint|address|addr|ssh|broker|bootstrap-servers?)(=|$)/;
const outputOption = /^(-o|--(out|output)(-?(dir|file))?)(=|$)/;
const remotePath = /^[\w.-]+@(([\w-]+\.)+[a-z]{2,}|\d+(\.\d+){3}):/i;
const longestName = 300;

/** For arguments that are not known: those that look like paths, and like addresses (a URL of any scheme, `user@host:`, `--host`). */
export function guessArguments(args: readonly string[]): { reads: string[]; writes: string[]; addresses: string[] } {
  const [reads, writes, addresses]: [string[], string[], string[]] = [[], [], []];
  args.forEach((arg, index) => {
    const value = arg.replace(beforeValue, '');
    const before = args[index - 1] ?? '';
    const follows = (option: RegExp) => option.test(arg) || (option.test(before) && !before.includes('='));
    const isAddress =
      value.includes(':') &&
      (remotePath.test(value.slice(0, longestName)) || (isAddressUrl(value) && !/\s/.test(value)));
    if (isAddress || (follows(hostOption) && namesHost(value))) addresses.push(value);
    else if (looksLikePath.test(value) && !value.includes('\n')) (follows(outputOption) ? writes : reads).push(value);
  });
  return { reads, writes, addresses };
}
