import { resolve } from 'node:path';
import react from '@vitejs/plugin-react';
import { build } from 'vite';
import { recordLicences, ruleTextOnly, shipsFile, withoutAdapterParts } from '../bundle.mjs';

/** The team server's pages, as `dist/web`. */
export default async function buildWeb() {
  await build({
    root: 'web',
    configFile: false,
    logLevel: 'warn',
    plugins: [withoutAdapterParts, react(), ruleTextOnly, recordLicences(), refuseNodeModules()],
    build: {
      outDir: '../dist/web',
      emptyOutDir: true,
      // The first to have `light-dark()`.
      target: ['chrome123', 'firefox120', 'safari17.5'],
      assetsInlineLimit: 0,
      modulePreload: { polyfill: false },
      reportCompressedSize: false,
      rolldownOptions: {
        // The pages take pure functions from `src/`, and leave the Node-only imports beside them behind.
        external: [/^node:/, 'yauzl'],
        treeshake: { moduleSideEffects: (id) => /\.(css|html)$|main\.tsx$|node_modules/.test(id) },
      },
    },
  });
  shipsFile(resolve('node_modules/@fontsource-variable/inter'));
}

function refuseNodeModules() {
  return {
    name: 'refuse-node-modules',
    generateBundle(_options, files) {
      for (const { fileName, imports = [] } of Object.values(files)) {
        const outside = imports.find((name) => !(name in files));
        if (outside) this.error(`${fileName} needs ${outside}, which a browser does not have`);
      }
    },
  };
}
