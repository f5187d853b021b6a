import { dynamic } from '../../grant/capability.ts';
import { replaceHoles } from '../flow/holes.ts';

const scratch = /^(\/(private\/)?(tmp|var\/(tmp|folders))|\/dev|\/path\/to)(\/|$)/;
const outside =
  /^(~(\/|$)|\.\.(\/|$)|[a-z]:\/|\/(etc|usr|var|opt|home|root|Users|Library|Applications|System|Volumes|proc|sys|bin|sbin|lib|boot|mnt|srv|run)(\/|$)|\/$)/i;
/** The folders that a desktop makes for a person's own files, and those that people keep their work in. */
const personal =
  /^~\/(Documents|Desktop|Pictures|Photos|Movies|Videos|Music|Dropbox|OneDrive|Projects|Developer|code|src|repos|work|workspace)$/i;

export const isScratchPath = (path: string) => scratch.test(path);
export const isOutsidePath = (path: string) => outside.test(path) && !isScratchPath(path);
export const isPersonalFolder = (path: string) => personal.test(path);

/** A part that is not known is most likely one name among many, not a pattern that takes in every tool's folder. */
export const asKnown = (path: string) => (path.startsWith('~') ? replaceHoles(path, '_') : path);

/** A path as a capability holds it. A part that is only known at run time becomes a wildcard. */
export const pathValue = (path: string) => replaceHoles(path, '*').replace(/^\*$/, dynamic);
