import { dynamic } from '../../grant/capability.ts';
import { replaceHoles } from '../flow/holes.ts';

const scratch = /^(\/(private\/)?(tmp|var\/(tmp|folders))|\/dev|\/path\/to)(\/|$)/;
const outside =
  /^(~(\/|$)|\.\.(\/|$)|[a-z]:\/|\/(etc|usr|var|opt|home|root|Users|Library|Applications|System|Volumes|proc|sys|bin|sbin|lib|boot|mnt|srv|run)(\/|$)|\/$)/i;

export const isScratchPath = (path: string) => scratch.test(path);
export const isOutsidePath = (path: string) => outside.test(path) && !isScratchPath(path);

/** A part that is not known is most likely one name among many, not a pattern that takes in every tool's folder. */
export const asKnown = (path: string) => (path.startsWith('~') ? replaceHoles(path, '_') : path);

/** A path as a capability holds it. A part that is only known at run time becomes a wildcard. */
export const pathValue = (path: string) => replaceHoles(path, '*').replace(/^\*$/, dynamic);
