import { isUrl } from '../hosts.ts';
import type { Family, Reach } from '../program.ts';
import { requestAct } from '../requests.ts';
import { hasOption, type ParsedOptions, readOptions, valuesOf } from '../shell/options.ts';

const curlData = '-d --data --data-binary --data-ascii --data-urlencode --json -F --form -H --header';
const curlOutput = '-o --output -D --dump-header -c --cookie-jar';
const curlValued = `${curlData} ${curlOutput} -T --upload-file -K --config --url -x --proxy --data-raw --form-string -X --request -u --user -A --user-agent -e --referer -b --cookie -m --max-time --connect-timeout --retry --retry-delay --retry-max-time -w --write-out -r --range -C -E --cert --key --cacert --proto --resolve --noproxy --max-redirs --limit-rate --output-dir --unix-socket --oauth2-bearer --aws-sigv4 --max-filesize --url-query`;
const sshValued = '-i -o -F -J -l -L -R -D -b -E -S -W -p -P -c';
const wgetSent = '--post-file --body-file -i --input-file';
const attachment = /^(?:[\w[\]-]*=?@|\w+=<)([^;]+)/;
const bareAddress = /^(localhost|[^\s/]*[\ue000-\uf8ff]|[\w@:-]+\.[\w.-]*\w([:/?]|$))/;
const socatAddress = /^(?:tcp|udp|openssl|ssl)[46]?(?:-connect)?:([^,]+)/i;
const httpMethod = /^(GET|HEAD|POST|PUT|PATCH|DELETE)$/i;
const remotePath = /^[^/]{2,}:/;

const isAddress = (arg: string) => isUrl(arg) || bareAddress.test(arg.slice(0, 512));
const remoteName = (url: string) => url.split(/[?#]/, 1)[0]!.split('/').at(-1)!;
const attached = (values: string[]) => values.flatMap((value) => attachment.exec(value)?.[1] ?? []);

function transferred(options: ParsedOptions): Reach {
  const { operands } = options;
  const local = (paths: string[]) => paths.filter((path) => !remotePath.test(path));
  const addresses = operands.filter((path) => remotePath.test(path));
  const [reads, writes] = [local(operands.slice(0, -1)), local(operands.slice(-1))];
  const mirrors = options.spellings.some((option) => option.startsWith('--del'));
  const act: Reach['act'] = writes.length > 0 || reads.length === 0 ? undefined : [mirrors ? 'delete-remote' : 'share'];
  if (hasOption(options, '-n --dry-run')) return { addresses };
  return {
    addresses,
    reads,
    writes,
    deletes: mirrors ? writes.map((folder) => `${folder}/*`) : [],
    recursive: true,
    act,
  };
}

function loggedIn(_: ParsedOptions, args: string[], input: string): Reach {
  const [host, ...rest] = readOptions(args, sshValued, true).operands;
  const options = readOptions(args.slice(0, args.indexOf(host!)), sshValued);
  const argv = readOptions(rest, sshValued, true).operands;
  const elsewhere =
    argv.length > 0 || input ? { argv: argv.length > 0 ? [argv.join(' ')] : [], remote: true } : undefined;
  return { addresses: host ? [host] : [], elsewhere, act: hasOption(options, '-R') ? ['share'] : undefined };
}

/** Programs that contact the address on their line. */
export const network: Family = {
  curl: {
    valued: curlValued,
    seenByOthers: '-X=POST|--request=POST',
    reach(options) {
      const addresses = [...options.operands, ...valuesOf(options, '--url -x --proxy')].filter(isAddress);
      const saved = hasOption(options, '-O --remote-name') ? addresses.map(remoteName) : [];
      const reads = [...attached(valuesOf(options, curlData)), ...valuesOf(options, '-T --upload-file -K --config')];
      const bodies = valuesOf(options, `${curlData.replace(' -H --header', '')} --data-raw --form-string`);
      const uploads = hasOption(options, '-T --upload-file');
      const method =
        valuesOf(options, '-X --request').at(-1) ??
        (uploads || (bodies.length > 0 && !hasOption(options, '-G --get')) ? 'POST' : 'GET');
      const writes = [...valuesOf(options, curlOutput), ...saved];
      return {
        addresses,
        reads,
        writes,
        overwrites: writes,
        act: requestAct(method, addresses, attached(bodies), uploads),
      };
    },
  },
  'wget aria2c': {
    valued: `${wgetSent} -O --output-document -o -P -U -t -T --header --post-data --body-data --method`,
    reach(options) {
      const addresses = options.operands.filter(isAddress);
      const named = valuesOf(options, '-O --output-document');
      const folder = valuesOf(options, '-P --directory-prefix').slice(0, 1);
      const writes = named.length > 0 ? named : addresses.map((address) => [...folder, remoteName(address)].join('/'));
      const method =
        valuesOf(options, '--method').at(-1) ?? (hasOption(options, '--post-data --post-file') ? 'POST' : 'GET');
      const act = requestAct(method, addresses, valuesOf(options, '--post-file --body-file'));
      return { addresses, reads: valuesOf(options, wgetSent), writes, act };
    },
  },
  'http https xh websocat wscat lynx w3m ftp lftp': {
    valued: '-a --auth -o',
    reach({ operands }, args) {
      const [addresses, reads] = [operands.filter(isAddress).slice(0, 1), attached(args)];
      const method = operands.find((operand) => httpMethod.test(operand)) ?? (operands.length > 1 ? 'POST' : 'GET');
      return { addresses, reads, act: requestAct(method, addresses, reads) };
    },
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
  'dig nslookup host ping traceroute whois nmap mtr': {
    valued: '-c -t -W -i -w',
    reach: ({ operands }) => ({ addresses: operands.map((arg) => arg.replace(/^@/, '')).filter(isAddress) }),
  },
  'ssh sftp mosh': { valued: sshValued, reach: loggedIn },
  scp: { valued: '-i -o -F -J -P', reach: transferred },
  rsync: { valued: '-e --rsh --exclude --include', reach: transferred },
};
