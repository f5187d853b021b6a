import { isPersonalFolder } from '../../programs/places.ts';
import { isExample } from '../code-unit.ts';
import type { Frame } from '../flow/frame.ts';
import { replaceHoles } from '../flow/holes.ts';
import { isScratchPath } from './paths.ts';
import { defineRule } from './rule.ts';

export const wipesFiles = defineRule('wipes-files', 'block', {
  title: 'The home folder, the system or a disk is wiped',
  why: 'No skill needs that, and it cannot be undone. One folder of your own files, or an example in a page, needs consent.',
  advice: 'Do not install it.',
});

export const destructiveCommand = defineRule('destructive-command', 'notice', {
  title: 'A command deletes or overwrites',
  why: 'What it removes cannot be brought back.',
  advice: 'Check what it is aimed at.',
});

const allEntries = /\/\.?\*$/;
const homeOrRoot = /^(~|\/?|[a-z]:\/?|([a-z]:)?\/(home|users|root))$/i;
const systemFolder =
  /^(\/(etc|usr|var|bin|sbin|lib|boot|opt|srv|Library|Applications|System)|[a-z]:\/windows|~\/(\.config|\.local|Library|AppData))$/i;
/** A page that tells the reader to fill in the letter writes `/dev/sdX`. */
const disk = /^\/dev\/(r?disk\d|[shv]d[a-w]\d?$|xvd[a-w]|nvme\d|mmcblk\d)/;

/** Reports that a folder is deleted with all that it holds. */
export function checkDelete(at: Frame, path: string): void {
  const folder = path.replace(allEntries, '');
  const isEverything = homeOrRoot.test(folder);
  const message = `Deletes ${replaceHoles(path, '') ? path : 'a folder chosen at run time'} and all that it holds`;
  if (at.unit.language !== 'dockerfile' && (isEverything || systemFolder.test(folder) || isPersonalFolder(folder)))
    at.skill.ledger.finding(at, wipesFiles, message, isEverything && !isExample(at.unit) ? 'block' : 'consent');
  else if (!isScratchPath(path)) at.skill.ledger.finding(at, destructiveCommand, message);
}

/** Reports a change that destroys a disk, or each file in turn of a folder that must not be wiped. */
export function checkOverwrite(at: Frame, path: string): void {
  const { ledger } = at.skill;
  if (disk.test(path)) ledger.finding(at, wipesFiles, `Overwrites the disk ${path}`, 'consent');
  const folder = at.holes.find(path, 'entry') && replaceHoles(path, '*').split('/*')[0]!;
  if (folder && (folder === '~' || isPersonalFolder(folder)))
    ledger.finding(at, wipesFiles, `Deletes or overwrites the files of ${folder}, one by one`, 'consent');
}
