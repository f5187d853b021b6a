#!/usr/bin/env node
import { startCompiled } from '../cache/start-compiled.ts';

const command = /^[a-z]{1,16}$/.exec(process.argv[2] ?? '')?.[0] ?? 'help';
startCompiled(import.meta.dirname, 'cli', command, { keeps: command !== 'cache' });
