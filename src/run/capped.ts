import { StringDecoder } from 'node:string_decoder';

/** Text of at most `most` bytes of UTF-8, cut between characters. */
export function capped(whole: string, most: number): { text: string; truncated: boolean } {
  const bytes = Buffer.from(whole);
  return { text: new StringDecoder().write(bytes.subarray(0, most)), truncated: bytes.length > most };
}
