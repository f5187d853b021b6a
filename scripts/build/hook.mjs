import { bundle, withoutAdapterParts } from '../bundle.mjs';

/** The guard's hook starts before every tool call, so it is bundled apart: a loader, and parts that load on demand. */
export default async function buildHook() {
  await bundle({ input: { hook: 'src/guard/hook/start.ts' } });
  await bundle({
    input: { 'hook-main': 'src/guard/hook/main.ts' },
    plugins: [withoutAdapterParts, asciiOnly],
    output: { chunkFileNames: 'hook-[name]-[hash].cjs' },
    preserveEntrySignatures: 'allow-extension',
  });
}

/** One character beyond ASCII makes Node decode a whole file slowly, and hold it at twice the size. */
const asciiOnly = {
  name: 'ascii-only',
  generateBundle(_options, files) {
    const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
    for (const file of Object.values(files)) file.code = file.code.replace(/[\u0080-\uffff]/g, escape);
  },
};
