import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { compileFunction } from 'node:vm';
import react from '@vitejs/plugin-react';
import { build as bundle } from 'rolldown';
import { build } from 'vite';
import { recordLicences, shipsFile, withoutAdapterParts } from '../bundle.mjs';

/** The team server's pages, as `dist/web`. */
export default async function buildWeb() {
  await build({
    root: 'web',
    configFile: false,
    logLevel: 'warn',
    plugins: [withoutAdapterParts, react(), ruleTextOnly(), recordLicences(), refuseNodeModules()],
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

/** The pages show what each rule says, and have no use for the matchers beside it, which need Node. */
function ruleTextOnly() {
  return {
    name: 'rule-text-only',
    async load(input) {
      if (resolve(input) !== resolve('src/vet/rules.ts')) return null;
      const { output } = await bundle({
        input,
        platform: 'node',
        write: false,
        output: { format: 'cjs', codeSplitting: false },
      });
      const exports = {};
      compileFunction(output[0].code, ['exports', 'require'])(exports, createRequire(input));
      return `export const rules = ${JSON.stringify(exports.rules)};`;
    },
  };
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
