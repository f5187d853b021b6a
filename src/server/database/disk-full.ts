import { hasCode } from '../../error.ts';

/** Whether a write failed for want of room, on either engine. SQLite calls one past a quota an I/O error. */
export function isDiskFull(error: unknown): boolean {
  return hasCode(error, 'SQLITE_FULL', 'SQLITE_IOERR_WRITE', '53100');
}
