import { precompiledLoader, type ChunkLoader } from '../../files/chunks.ts';

/** The hook's bundle in `dist`, with the compiled code that `guard on` has left there. */
export function loadHook(dist: string): { hook: typeof import('./main.ts'); chunks: ChunkLoader } {
  const chunks = precompiledLoader(dist, /^\.\/hook-/);
  return { hook: chunks.load('./hook-main.cjs') as typeof import('./main.ts'), chunks };
}
