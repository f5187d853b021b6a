import { bundle, withoutAdapterParts } from '../bundle.mjs';

/** Claude Code's start may wait for the bridge's program, so it is bundled apart and shares no large chunk. */
export default async function buildBridge() {
  await bundle({
    input: { bridge: 'src/bridge/program.ts' },
    // The main step writes the YAML library as a file of its own.
    external: ['yaml'],
    plugins: [withoutAdapterParts],
    output: { chunkFileNames: 'bridge-[name]-[hash].cjs', paths: { yaml: './yaml.cjs' } },
    preserveEntrySignatures: false,
  });
}
