import { constants, setPriority } from 'node:os';
import { createContext } from '../../settings/context.ts';
import { reportIfAsked } from './report.ts';

// Nobody waits for this process. `skillmoat inventory` shows how it ended.
Promise.resolve()
  .then(() => setPriority(constants.priority.PRIORITY_LOW))
  .catch(() => {})
  .then(() => reportIfAsked(createContext()))
  .catch(() => (process.exitCode = 1));
