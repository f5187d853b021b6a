/** What stands in a commit for a file that Git LFS keeps. */
export interface Pointer {
  oid: string;
  size: number;
}

const pointerText =
  /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\noid sha256:([\da-f]{64})\r?\nsize (\d{1,15})\r?\n?$/;
const longestPointer = 200;

export function pointerIn(bytes: Uint8Array): Pointer | undefined {
  const [, oid, size] = (bytes.length <= longestPointer && pointerText.exec(new TextDecoder().decode(bytes))) || [];
  return oid ? { oid, size: Number(size) } : undefined;
}
