import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { adapters } from '../../agents/registry.ts';
import { bytecodePath, compileChunk } from '../../files/chunks.ts';
import { packagePath } from '../../package.ts';
import { createContext } from '../../settings/context.ts';
import { activationChunks, activator } from '../skills/activator.ts';

// Compiling takes most of the hook's time, so it is done once. Bytecode is accepted only under the flags that it was
// saved with, which is why this is a process of its own, started as the hook is.
const dist = packagePath('dist');
const sampleSkill =
  '---\nname: sample\ndescription: Shows changes.\nallowed-tools: Bash(git:*)\n---\nRun `git diff`.\n';

for (const name of readdirSync(dist).filter((file) => /^hook-.*\.cjs$/.test(file))) {
  setFlagsFromString('--no-lazy');
  const script = compileChunk(join(dist, name));
  setFlagsFromString('--lazy');
  writeFileSync(bytecodePath(dist, name), script.createCachedData());
}
void precompileActivation();

/** An activation runs a small part of many large chunks, so only the functions that a sample of one calls are kept. */
async function precompileActivation(): Promise<void> {
  const home = packagePath('sample');
  const { id, home: agentHome } = adapters[0]!;
  const folder = join(home, agentHome.folder, 'skills/sample');
  try {
    mkdirSync(folder, { recursive: true });
    // The search for a project's root ends here.
    mkdirSync(join(home, '.git'));
    writeFileSync(join(folder, 'SKILL.md'), sampleSkill);
    const context = createContext({ cwd: home, env: { HOME: home, USERPROFILE: home }, offline: true });
    await activator().activate(context, { agent: id, names: ['sample'] });
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
  for (const [name, { script }] of activationChunks.loaded)
    writeFileSync(bytecodePath(dist, name), script.createCachedData());
}
