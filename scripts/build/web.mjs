import { resolve } from 'node:path';
import react from '@vitejs/plugin-react';
import { build } from 'vite';
import { exportsOf, recordLicences, ruleTextOnly, shipsFile, withoutAdapterParts } from '../bundle.mjs';

/** The team server's pages, as `dist/web`. */
export default async function buildWeb() {
  await build({
    root: 'web',
    configFile: false,
    logLevel: 'warn',
    plugins: [withoutAdapterParts, react(), ruleTextOnly, routesWithoutSchemas, recordLicences(), refuseNodeModules()],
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
        treeshake: {
          moduleSideEffects: (id) => /\.(css|html)$|main\.tsx$|node_modules/.test(id),
          // A page that takes one constant from a file of schemas does not build the rest.
          manualPureFunctions: ['z', 'defineRoutes', 'page', 'wholeNumber', 'typedText'],
          propertyReadSideEffects: false,
        },
        // What nearly every page uses comes with the first script, and not as a dozen later requests.
        output: { codeSplitting: { groups: [{ name: 'shell', test: /web.src.components.(?!charts)/ }] } },
      },
    },
  });
  shipsFile(resolve('node_modules/@fontsource-variable/inter'));
}

/** The client needs to know of a schema only that it is there. Building them all would hold up every page. */
const routesWithoutSchemas = {
  name: 'routes-without-schemas',
  load: {
    filter: { id: /src.protocol.routes\.ts$/ },
    async handler(id) {
      const kindOf = (shape) => (shape?._zod ? {} : shape?.lines ? { lines: {} } : shape);
      const rows = Object.entries((await exportsOf(id)).routes).map(([name, { method, path, body, response }]) => [
        name,
        { method, path, body: kindOf(body), response: kindOf(response) },
      ]);
      return `export const routes = ${JSON.stringify(Object.fromEntries(rows))};`;
    },
  },
};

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
