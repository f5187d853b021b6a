import { switchCommand } from '../views/switch.ts';

export const command = switchCommand(false);
