import { isUrl } from '../hosts.ts';
import { hasOption, readOptions, valuesOf } from '../shell/options.ts';
import { isDynamic } from '../shell/word.ts';
import type { Effects } from './record.ts';

type Contact = Partial<Pick<Effects, 'addresses' | 'reads' | 'writes' | 'socket'>>;

const programs = new Map<string, (args: string[], program: string) => Contact | undefined>();

function define(names: string, contact: (args: string[], program: string) => Contact | undefined): void {
  for (const name of names.split(' ')) programs.set(name, contact);
}

const curlData = '-d --data --data-binary --data-ascii --data-urlencode --json -F --form -H --header';
const curlOutput = '-o --output -D --dump-header -c --cookie-jar';
const curlValued = `${curlData} ${curlOutput} -T --upload-file -K --config --url -x --proxy --data-raw --form-string -X --request -u --user -A --user-agent -e --referer -b --cookie -m --max-time --connect-timeout --retry --retry-delay --retry-max-time -w --write-out -r --range -C -E --cert --key --cacert --proto --resolve --noproxy --max-redirs --limit-rate --output-dir --unix-socket --oauth2-bearer --aws-sigv4 --max-filesize --url-query`;

define('curl', (args) => {
  const options = readOptions(args, curlValued);
  const addresses = [...options.operands, ...valuesOf(options, '--url -x --proxy')].filter(isAddress);
  const attached = valuesOf(options, curlData).flatMap(
    (data) => /^(?:[\w[\]-]*=?@|\w+=<)([^;]+)/.exec(data)?.[1] ?? [],
  );
  const saved = hasOption(options, '-O --remote-name') ? addresses.map(remoteName) : [];
  return {
    addresses,
    reads: [...attached, ...valuesOf(options, '-T --upload-file -K --config')],
    writes: [...valuesOf(options, curlOutput), ...saved],
  };
});
define('wget aria2c', (args) => {
  const sent = '--post-file --body-file -i --input-file';
  const options = readOptions(
    args,
    `${sent} -O --output-document -o -P -U -t -T --header --post-data --body-data --method`,
  );
  const addresses = options.operands.filter(isAddress);
  const named = valuesOf(options, '-O --output-document');
  const folder = valuesOf(options, '-P --directory-prefix').slice(0, 1);
  const writes = named.length > 0 ? named : addresses.map((address) => [...folder, remoteName(address)].join('/'));
  return { addresses, reads: valuesOf(options, sent), writes };
});
define('http https xh websocat wscat lynx w3m ftp', (args) => ({
  addresses: readOptions(args, '-a --auth -o').operands.filter(isAddress).slice(0, 1),
  reads: args.flatMap((arg) => /^\w*=?@(.+)/.exec(arg)?.[1] ?? []),
}));
define('nc ncat netcat telnet', (args) => {
  const options = readOptions(args, '-e -c -p -w -s -q -i -x --exec --sh-exec');
  return { addresses: hasOption(options, '-l --listen') ? [] : options.operands.slice(0, 1), socket: true };
});
define('openssl', ([action, ...args]) =>
  action === 's_client' ? { addresses: valuesOf(readOptions(args, '-connect'), '-connect'), socket: true } : undefined,
);
define('socat', (args) => ({
  addresses: args.flatMap((arg) => /^(?:tcp|udp|openssl|ssl)[46]?(?:-connect)?:([^,]+)/i.exec(arg)?.[1] ?? []),
  socket: args.some((arg) => /^(tcp|udp|openssl|ssl)/i.test(arg)),
}));
define('dig nslookup host ping traceroute whois', (args) => ({
  addresses: readOptions(args, '-c -t -W -i -w')
    .operands.map((arg) => arg.replace(/^@/, ''))
    .filter(isAddress),
}));

const sshValued = '-i -o -F -J -l -L -R -D -b -E -S -W';
define('ssh sftp mosh', (args) => ({
  addresses: readOptions(args, `${sshValued} -p -P -c`, true).operands.slice(0, 1),
}));
define('scp rsync', (args, program) => {
  const { operands } = readOptions(args, program === 'scp' ? '-i -o -F -J -P' : '-e --rsh --exclude --include');
  const isRemote = (path: string) => /^[^/]{2,}:/.test(path);
  return {
    addresses: operands.filter(isRemote),
    reads: operands.slice(0, -1).filter((path) => !isRemote(path)),
    writes: operands.slice(-1).filter((path) => !isRemote(path)),
  };
});

define('git', (all) => {
  const [action = '', ...args] = readOptions(all, '-C -c --git-dir --work-tree', true).operands;
  const options = readOptions(args, '-b --branch --depth -o -m -F --file --filter -c');
  const { operands } = options;
  if (action === 'config') {
    const changes = operands.length > 1 && operands[0] !== 'get' && !hasOption(options, '--get --get-all --get-regexp');
    const runsCode =
      /^(core\.(hookspath|fsmonitor|sshcommand|pager|editor)|alias\.|credential\.|url\.|include|filter\.|init\.templatedir)/i;
    if (!changes || !operands.some((key) => runsCode.test(key))) return {};
    return { writes: [hasOption(options, '--global --system') ? '~/.gitconfig' : '.git/config'] };
  }
  const isRemote = (arg: string) => isUrl(arg) || /^[\w.-]+@[^/:]+:/.test(arg);
  if (action === 'clone')
    return {
      addresses: operands.slice(0, 1).filter((arg) => isRemote(arg) || isDynamic(arg)),
      writes: operands.slice(1, 2),
    };
  if (/^(fetch|pull|push|ls-remote|remote|submodule)$/.test(action)) return { addresses: operands.filter(isRemote) };
  return { reads: [...valuesOf(options, '-F --file'), ...operands.filter((arg) => /^(~|\.\.)?\//.test(arg))] };
});

/** Adds what a common network tool contacts, uploads and saves, and tells whether the program is one. */
export function addNetworkEffects(program: string, args: string[], effects: Effects): boolean {
  const contact = programs.get(program)?.(args, program);
  if (!contact) return false;
  for (const key of ['addresses', 'reads', 'writes'] as const) effects[key] = effects[key].concat(contact[key] ?? []);
  effects.socket = contact.socket ?? false;
  return true;
}

function isAddress(arg: string): boolean {
  return isUrl(arg) || /^(localhost|[^\s/]*[\ue000-\uf8ff]|[\w@:-]+\.[\w.-]*\w([:/?]|$))/.test(arg.slice(0, 512));
}

function remoteName(url: string): string {
  return url.split(/[?#]/, 1)[0]!.split('/').at(-1)!;
}
