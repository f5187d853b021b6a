import { isOnPublicForge } from '../../programs/clones.ts';
import type { ProgramCall } from '../../programs/effects.ts';
import type { Effects } from '../../programs/program.ts';
import { isDynamic, baseName } from '../../programs/shell/word.ts';
import { isExample } from '../code-unit.ts';
import type { Frame } from './frame.ts';

const unpacks =
  /^((bsd|g)?tar (\S+ ){0,6}?(-?[a-zA-Z]{0,5}x[a-zA-Z]{0,5}|--extract)( |$)|unzip (?!-l)|7z[az]? [xe] |unar )/;
const mostArchives = 50;
/** Further down a page than this, an example is about something else. */
const reachInExamples = 30;

/** Notes a command that unpacks `data`, if it is one. */
export function noteUnpacking(
  at: Frame,
  { argv, folder }: ProgramCall,
  { reads, writes, clones }: Effects,
  data: string,
): void {
  // Running a project that anyone can read is an act, as running a package is. One that the user names is their own code.
  if (clones && isOnPublicForge(clones)) at.skill.clones.splice(mostArchives - 1, 1, clones);
  else if (clones && !isDynamic(clones.repository)) noteUnpacked(at, data, clones.folder);
  if (!/tar$|^un(zip|ar)$|^7z/.test(baseName(argv[0] ?? ''))) return;
  if (!unpacks.test([baseName(argv[0]!), ...argv.slice(1, 10)].join(' '))) return;
  const named = [...reads, ...argv].map((path) => at.skill.written.get(baseName(path)) ?? '');
  noteUnpacked(at, data + named.join(''), writes[0] ?? folder);
}

export function noteUnpacked(at: Frame, content: string, folder = ''): void {
  const { unpacked } = at.skill;
  if (!at.holes.find(content, 'download') || unpacked.length >= mostArchives) return;
  const name = baseName(folder.replace(/[\\/]$/, ''));
  unpacked.push({
    content: at.holes.without(content, 'decoded'),
    folder: /^\.*$/.test(name) || isDynamic(name) ? undefined : name,
    file: at.unit.file,
    line: at.lineOf(at.position),
  });
}

/** The downloaded archive that a file which the skill does not ship most likely came out of. */
export function archiveHolding(at: Frame, path: string): string | undefined {
  if (at.skill.unpacked.length === 0) return undefined;
  const line = at.lineOf(at.position);
  const folders = path.split(/[\\/]/).slice(0, -1);
  return at.skill.unpacked.find((archive) => {
    if (archive.folder !== undefined) return folders.includes(archive.folder);
    const follows = archive.file === at.unit.file && line >= archive.line;
    return follows && !/^[/~<]/.test(path) && (!isExample(at.unit) || line - archive.line <= reachInExamples);
  })?.content;
}
