import { startCompiled } from '../../cache/start-compiled.ts';

startCompiled(import.meta.dirname, 'supervisor', 'run-supervisor', { keeps: process.argv[2] === 'supervise' });
