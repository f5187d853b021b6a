/** The one use of Node's `Buffer` in the scanner code that the pages share. The build puts this in its place. */
export const Buffer = {
  from: (bytes: number[]) => ({ toString: () => new TextDecoder().decode(Uint8Array.from(bytes)) }),
};
