import { bundle } from '../bundle.mjs';

/** The guard's hook starts before every tool call, so it is bundled apart: one small file, and one more for shell lines. */
export default async function buildHook() {
  await bundle({
    input: { hook: 'src/guard/hook/main.ts' },
    output: { chunkFileNames: 'hook-[name]-[hash].cjs' },
    preserveEntrySignatures: false,
  });
}
