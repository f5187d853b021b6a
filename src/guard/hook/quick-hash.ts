/** Up to this size, hashing in JavaScript is over before `node:crypto` has loaded, which takes 4 ms. */
const mostBytesInJavaScript = 8 * 1024;

/** The same as `sha256` in `files/hash.ts`, for a process that hashes one thing and ends. */
export async function quickSha256(content: string | Buffer): Promise<string> {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  if (bytes.length > mostBytesInJavaScript) return (await import('../../files/hash.ts')).sha256(bytes);
  const { sha256 } = await import('@noble/hashes/sha2.js');
  return Buffer.from(sha256(bytes)).toString('hex');
}
