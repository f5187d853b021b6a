import { matchCommand } from '../patterns.ts';
import type { Family, Reach } from '../program.ts';
import { hasOption, type ParsedOptions, readOptions, valuesOf } from '../shell/options.ts';
import { baseName } from '../shell/word.ts';

const surelyFolder = /(^|\/)(\.{0,2}|~|\.(claude|codex|cursor|gemini|opencode|git|config))$/;
const ownerOption = /^-([Rfhv]+|-.*)$/;
const disk = '... of=/dev/sd*|of=/dev/*disk*|of=/dev/nvme*|of=/dev/mmc*|of=/dev/*vd*';
const copyValued = '-t --target-directory -m -o -g -S';

function copied(options: ParsedOptions, moves = false) {
  const [folder] = valuesOf(options, '-t --target-directory');
  const sources = folder ? options.operands : options.operands.slice(0, Math.max(options.operands.length - 1, 1));
  const target = folder ?? options.operands[sources.length] ?? '.';
  const isFolder = folder || sources.length > 1 || surelyFolder.test(target);
  const copies = isFolder ? sources.map((source) => `${target.replace(/\/$/, '')}/${baseName(source)}`) : [target];
  const recursive = moves || hasOption(options, '-r -R -a -s --recursive --archive');
  return {
    reads: sources,
    writes: moves ? [...copies, ...sources] : copies,
    overwrites: hasOption(options, '-n --no-clobber') ? [] : copies,
    recursive,
  };
}

function removed(options: ParsedOptions) {
  return { writes: options.operands, deletes: options.operands, recursive: hasOption(options, '-r -R --recursive') };
}

/** Programs that create, copy, pack and delete files. */
export const fileChangers: Family = {
  'touch mkdir rmdir mkfifo': { valued: '-m -t -d', reach: ({ operands }) => ({ writes: operands }) },
  'tee truncate sponge': {
    valued: '-s',
    reach: (line) => ({ writes: line.operands, overwrites: hasOption(line, '-a --append') ? [] : line.operands }),
  },
  'chmod chown chgrp': {
    reach: (_, args) => ({ writes: args.filter((arg) => !ownerOption.test(arg)).slice(1) }),
    risks: { loss: '*777' },
  },
  'rm unlink trash': { reach: removed },
  rimraf: { reach: (options) => ({ ...removed(options), recursive: true }) },
  mogrify: {
    valued: '-resize -quality -format -path -crop -rotate',
    reach: (_, args) => ({ writes: args.slice(-1), overwrites: args.includes('-path') ? [] : args.slice(-1) }),
  },
  shred: { reach: removed, risks: { loss: '*' } },
  'cp ln install ditto': { valued: copyValued, reach: (options) => copied(options) },
  mv: { valued: copyValued, reach: (options) => copied(options, true) },
  dd: {
    risks: { loss: disk },
    reach(options, args) {
      const act: Reach['act'] = matchCommand(disk, options) && ['erase'];
      const named = (key: string) => args.filter((arg) => arg.startsWith(key)).map((arg) => arg.slice(3));
      return { reads: named('if='), writes: named('of='), overwrites: named('of='), act };
    },
  },
  'tar gtar bsdtar': {
    reach(_, [first = '', ...rest]) {
      const options = readOptions([first.replace(/^(?!-)/, '-'), ...rest], '-f --file -C --directory --exclude -T');
      const archive = valuesOf(options, '-f --file');
      const folder = valuesOf(options, '-C --directory');
      if (!hasOption(options, '-c -r -u --create')) return { reads: archive, writes: folder, recursive: true };
      return {
        reads: options.operands.map((path) => [...folder.slice(0, 1), path].join('/')),
        writes: archive,
        recursive: true,
      };
    },
  },
  zip: {
    valued: '-P -x',
    reach: ({ operands }) => ({ reads: operands.slice(1), writes: operands.slice(0, 1), recursive: true }),
  },
  unzip: {
    valued: '-d -P',
    reach: (line) => ({ reads: line.operands.slice(0, 1), writes: valuesOf(line, '-d'), recursive: true }),
  },
  '7z 7za 7zz': {
    reach: ({ operands: [action, archive = '', ...paths] }) =>
      action === 'a' ? { reads: paths, writes: [archive], recursive: true } : undefined,
  },
  'gzip bzip2 xz': {
    decodes: { compression: '-d' },
    reach: (options) => ({
      reads: options.operands,
      writes: hasOption(options, '-c -d -l -t') ? [] : options.operands.map((path) => `${path}.gz`),
    }),
  },
  'gunzip zcat bunzip2 unxz': { decodes: { compression: '...' }, reach: ({ operands }) => ({ reads: operands }) },
  'gpg openssl': {
    acts: { 'read-secrets': '*.gpg|*.asc -d|--decrypt' },
    secrets: { '~/.gnupg': '--export-secret-keys|--export-secret-subkeys' },
    decodes: { Base64: '-d -a|-base64, base64 -d', 'an encoding': '* -d' },
    reach(_, args) {
      const after = (flags: string) =>
        args.filter((arg, index) => flags.split(' ').includes(args[index - 1]!) && !arg.startsWith('-'));
      if (args[0] === 's_client') return { addresses: after('-connect'), socket: true };
      return { reads: after('-in -c -e -d'), writes: after('-out -o --output') };
    },
  },
};
