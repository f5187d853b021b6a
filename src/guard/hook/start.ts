import { loadHook } from './load-hook.ts';

void loadHook(import.meta.dirname).hook.main();
