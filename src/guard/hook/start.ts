import { precompiledLoader } from '../../files/chunks.ts';

precompiledLoader(import.meta.dirname, /^\.\/hook-/).load('./hook-main.cjs');
