import { bundle, withoutAdapterParts } from '../bundle.mjs';

/** The guard's hook starts before every tool call, so it is bundled apart: a loader, its own code, and the shell reader. */
export default async function buildHook() {
  await bundle({ input: { hook: 'src/guard/hook/start.ts' } });
  await bundle({
    input: { 'hook-main': 'src/guard/hook/main.ts' },
    plugins: [withoutAdapterParts],
    output: { chunkFileNames: 'hook-[name]-[hash].cjs' },
    preserveEntrySignatures: false,
  });
}
