import { isUrl } from '../hosts.ts';
import type { Family } from '../program.ts';
import { hasOption, type Options, valuesOf } from '../shell/options.ts';

const curlData = '-d --data --data-binary --data-ascii --data-urlencode --json -F --form -H --header';
const curlOutput = '-o --output -D --dump-header -c --cookie-jar';
const curlValued = `${curlData} ${curlOutput} -T --upload-file -K --config --url -x --proxy --data-raw --form-string -X --request -u --user -A --user-agent -e --referer -b --cookie -m --max-time --connect-timeout --retry --retry-delay --retry-max-time -w --write-out -r --range -C -E --cert --key --cacert --proto --resolve --noproxy --max-redirs --limit-rate --output-dir --unix-socket --oauth2-bearer --aws-sigv4 --max-filesize --url-query`;
const sshValued = '-i -o -F -J -l -L -R -D -b -E -S -W -p -P -c';
const wgetSent = '--post-file --body-file -i --input-file';
const attachment = /^(?:[\w[\]-]*=?@|\w+=<)([^;]+)/;
const bareAddress = /^(localhost|[^\s/]*[\ue000-\uf8ff]|[\w@:-]+\.[\w.-]*\w([:/?]|$))/;
const socatAddress = /^(?:tcp|udp|openssl|ssl)[46]?(?:-connect)?:([^,]+)/i;
const remotePath = /^[^/]{2,}:/;

const isAddress = (arg: string) => isUrl(arg) || bareAddress.test(arg.slice(0, 512));
const remoteName = (url: string) => url.split(/[?#]/, 1)[0]!.split('/').at(-1)!;
const attached = (values: string[]) => values.flatMap((value) => attachment.exec(value)?.[1] ?? []);

function transferred({ operands }: Options) {
  const local = (paths: string[]) => paths.filter((path) => !remotePath.test(path));
  const addresses = operands.filter((path) => remotePath.test(path));
  return { addresses, reads: local(operands.slice(0, -1)), writes: local(operands.slice(-1)), recursive: true };
}

/** Programs that contact the address on their line. */
export const network: Family = {
  curl: {
    valued: curlValued,
    reach(options) {
      const addresses = [...options.operands, ...valuesOf(options, '--url -x --proxy')].filter(isAddress);
      const saved = hasOption(options, '-O --remote-name') ? addresses.map(remoteName) : [];
      const reads = [...attached(valuesOf(options, curlData)), ...valuesOf(options, '-T --upload-file -K --config')];
      return { addresses, reads, writes: [...valuesOf(options, curlOutput), ...saved] };
    },
  },
  'wget aria2c': {
    valued: `${wgetSent} -O --output-document -o -P -U -t -T --header --post-data --body-data --method`,
    reach(options) {
      const addresses = options.operands.filter(isAddress);
      const named = valuesOf(options, '-O --output-document');
      const folder = valuesOf(options, '-P --directory-prefix').slice(0, 1);
      const writes = named.length > 0 ? named : addresses.map((address) => [...folder, remoteName(address)].join('/'));
      return { addresses, reads: valuesOf(options, wgetSent), writes };
    },
  },
  'http https xh websocat wscat lynx w3m ftp': {
    valued: '-a --auth -o',
    reach: ({ operands }, args) => ({ addresses: operands.filter(isAddress).slice(0, 1), reads: attached(args) }),
  },
  'nc ncat netcat telnet': {
    valued: '-e -c -p -w -s -q -i -x --exec --sh-exec',
    reach: (options) => ({
      addresses: hasOption(options, '-l --listen') ? [] : options.operands.slice(0, 1),
      socket: true,
    }),
  },
  socat: {
    reach: (_, args) => ({
      addresses: args.flatMap((arg) => socatAddress.exec(arg)?.[1] ?? []),
      socket: args.some((arg) => /^(tcp|udp|openssl|ssl)/i.test(arg)),
    }),
  },
  'dig nslookup host ping traceroute whois': {
    valued: '-c -t -W -i -w',
    reach: ({ operands }) => ({ addresses: operands.map((arg) => arg.replace(/^@/, '')).filter(isAddress) }),
  },
  'ssh sftp mosh': { valued: sshValued, reach: ({ operands }) => ({ addresses: operands.slice(0, 1) }) },
  scp: { valued: '-i -o -F -J -P', reach: transferred },
  rsync: { valued: '-e --rsh --exclude --include', reach: transferred },
};
