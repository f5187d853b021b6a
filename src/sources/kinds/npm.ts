import type { SourceKind } from './kind.ts';

/** `npm:PACKAGE[@VERSION]`, or a package that `sync` found in `node_modules`. */
export const npm: SourceKind<{ kind: 'npm'; package: string }> = {
  parse: (text) => (text.startsWith('npm:') ? { kind: 'npm', package: text.slice('npm:'.length) } : undefined),
  fromLock: {
    npm: ({ source, ref }) => ({ kind: 'npm', package: source.replace(/^npm:/, '') + (ref ? `@${ref}` : '') }),
    node_modules: ({ source }) => ({ kind: 'npm', package: source }),
  },
  names: (source) => [`npm:${source.package.replace(/(?<=.)@.*/, '')}`],
  async open({ context }, source, locked) {
    if (locked?.origin.sourceType === 'node_modules')
      return (await import('./npm/dependencies.ts')).openLockedPackage(context, locked.root, locked.origin);
    return (await import('./npm/open-npm.ts')).openNpm(context, source.package, { version: locked?.origin.version });
  },
};
