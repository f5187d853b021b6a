import * as z from 'zod/mini';
import { asBuffer } from '../../archive/format.ts';
import type { Row } from '../database/database.ts';

/** A backup is gzipped JSON lines: a heading, batches of rows, and an end. */
export const backupFormat = { format: 'skillmoat-backup', version: 1 } as const;

export const headingSchema = z.object({
  format: z.literal(backupFormat.format),
  version: z.number(),
  createdAt: z.string(),
  migrations: z.array(z.string()),
});

const bytes = z.pipe(
  z.object({ base64: z.string() }),
  z.transform(({ base64 }) => Buffer.from(base64, 'base64')),
);

export const batchSchema = z.union([
  z.object({
    table: z.string(),
    rows: z.array(z.record(z.string(), z.union([z.string(), z.number(), z.null(), bytes]))),
  }),
  z.object({ end: z.literal(true) }),
]);

export function writeLine({ rows, ...rest }: Row & { rows?: Row[] }): string {
  return `${JSON.stringify({ ...rest, rows: rows?.map(encodeBytes) })}\n`;
}

function encodeBytes(row: Row): Row {
  const encoded = (value: unknown) =>
    value instanceof Uint8Array ? { base64: asBuffer(value).toString('base64') } : value;
  return Object.fromEntries(Object.entries(row).map(([column, value]) => [column, encoded(value)]));
}
