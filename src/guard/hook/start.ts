import { existsSync, readFileSync } from 'node:fs';
import { chunkLoader } from '../../files/chunks.ts';

// `guard on` leaves each chunk's bytecode beside it.
chunkLoader(import.meta.dirname, /^\.\/hook-/, (name) => {
  const path = `${import.meta.dirname}/${name}.bytecode`;
  return existsSync(path) ? readFileSync(path) : undefined;
}).load('./hook-main.cjs');
