import { findProgram } from '../../../files/find-program.ts';
import { tryGit } from '../../../git/git.ts';
import type { Environment } from '../../../settings/context.ts';
import { withLineEnds } from '../../../skill/checkout-forms.ts';
import type { Tree, TreeContent } from '../../../skill/tree/tree.ts';

/** So many paths fit one command line on Windows. */
const mostAtOnce = 100;
/** The mode, if git tracks the file; the line ends in git's index; the attribute; the path. */
const listedFile = /^(?:(\d+) \w+ \d\t)?i\/(\S*) *w\/\S* *attr\/([^\t]*)\t(.*)$/s;
/** A skill that is installed where it lies keeps its bytes, as any copy does. */
const agentFolder = /[\\/]\.[^\\/]+[\\/]skills([\\/]|$)/;

/**
 * A folder in a git repository as it is, or will be, committed, so that it has one digest on every system: without the
 * carriage returns of a checkout on Windows, and there with the execute bits that only git knows of.
 */
export function asCommitted(tree: Tree, folder: string, env: Environment): Tree {
  if (agentFolder.test(folder)) return tree;
  const ask = async (...args: string[]) => (await tryGit(args, { cwd: folder, env })).stdout.toString();
  const mayDiffer = ({ bytes }: TreeContent) =>
    process.platform === 'win32' || (!bytes.includes(0) && Buffer.from(bytes).includes('\r\n'));
  let setting: Promise<string> | undefined;
  return {
    ...tree,
    async read(entries, admit) {
      const contents = await tree.read(entries, admit);
      const open = new Map(
        entries.flatMap(({ path, kind }, index) =>
          kind === 'file' && mayDiffer(contents[index]!) ? [[path, index]] : [],
        ),
      );
      if (open.size === 0 || !findProgram(env, 'git')) return contents;
      const converts = /^(true|input|yes|on|1)\s*$/i.test(await (setting ??= ask('config', 'core.autocrlf')));
      for (const paths = [...open.keys()]; paths.length > 0;) {
        const batch = paths.splice(0, mostAtOnce).map((path) => `:(literal)${path}`);
        const listing = await ask(
          'ls-files',
          '-z',
          '--stage',
          '--eol',
          '--others',
          '--exclude-standard',
          '--',
          ...batch,
        );
        for (const line of listing.split('\0')) {
          const [, mode, stored = '', attribute = '', path = ''] = listedFile.exec(line) ?? [];
          const index = open.get(path);
          if (index === undefined) continue;
          const content = contents[index]!;
          contents[index] = {
            ...content,
            bytes: isStoredWithLf(attribute.trim(), stored, converts)
              ? withLineEnds(content.bytes, '\n')
              : content.bytes,
            executable: process.platform === 'win32' ? mode === '100755' : content.executable,
          };
        }
      }
      return contents;
    },
  };
}

/** A file with `eol=crlf` is the same in every checkout, and may need its line ends. */
function isStoredWithLf(attribute: string, stored: string, converts: boolean): boolean {
  if (attribute === '-text' || attribute.includes('eol=crlf') || !/^(lf|none|)$/.test(stored)) return false;
  return converts || attribute !== '';
}
