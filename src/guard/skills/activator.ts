import { precompiledLoader } from '../../files/chunks.ts';
import { packagePath } from '../../package.ts';

export const activationChunks = precompiledLoader(packagePath('dist'));

/** Part of the main build, which has the catalog and the scanner, so that the hook's bundle stays small. */
export const activator = () => activationChunks.load('./activation.cjs') as typeof import('./activation.entry.ts');
