import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { bundle } from '../bundle.mjs';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/** `dist/mod` is the Claude Code mod that `bridge on` installs. */
export default async function buildMod() {
  await bundle({
    input: 'mod/hooks/register.ts',
    platform: 'neutral',
    // Claude Code reads a mod's source to learn what it calls, and so may the people who install it.
    output: { dir: 'dist/mod/hooks', format: 'esm', entryFileNames: '[name].js', minify: false },
  });
  const manifest = { ...readJson('mod/.claude-plugin/plugin.json'), version: readJson('package.json').version };
  mkdirSync('dist/mod/.claude-plugin', { recursive: true });
  writeFileSync('dist/mod/.claude-plugin/plugin.json', `${JSON.stringify(manifest, null, 2)}\n`);
  writeFileSync('dist/mod/hooks/hooks.json', '{ "modules": ["./register.js"] }\n');
}
