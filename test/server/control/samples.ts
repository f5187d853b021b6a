import { createHmac } from 'node:crypto';
import type { Preview } from '../../../src/protocol/link/skills.ts';

export function previewOf(content = '# PDF'): Preview {
  const digest = `sha256:${'d'.repeat(64)}`;
  return {
    id: 'preview-1',
    expiresAt: new Date().toISOString(),
    source: 'acme/skills',
    name: 'pdf',
    path: 'skills/pdf',
    commit: 'a'.repeat(40),
    digest,
    description: 'Reads PDFs',
    allowedTools: null,
    files: [{ path: 'SKILL.md', size: content.length, sha256: '', executable: false, content }],
    links: [],
    report: { digest, verdict: 'pass', capabilities: [], findings: [], files: [], undeclaredTools: [] },
  };
}

/** A cron that fires once a year, half a year from now, so that only `fireNow` makes it due. */
export const farOff = `0 0 1 ${((new Date().getUTCMonth() + 6) % 12) + 1} *`;

export const signatureOf = (secret, text) => `sha256=${createHmac('sha256', secret).update(text).digest('hex')}`;

export function deliveryHeaders(secret, body, id, ageSeconds = 0) {
  const timestamp = String(Math.floor(Date.now() / 1000) - ageSeconds);
  return {
    'x-skillmoat-timestamp': timestamp,
    'x-skillmoat-delivery': id,
    'x-skillmoat-signature': signatureOf(secret, `${timestamp}.${id}.${body}`),
  };
}
