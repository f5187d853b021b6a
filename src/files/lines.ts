/**
 * Cuts a stream of bytes into lines. A line over `longest` bytes is dropped as it comes, so memory stays bounded.
 *
 * @example const lines = lineCutter(); for (const line of lines(chunk)) read(line);
 */
export function lineCutter(longest = 16 * 1024 * 1024): (chunk: Buffer) => string[] {
  let pieces: Buffer[] = [];
  let length = 0;
  return (chunk) => {
    const lines: string[] = [];
    let start = 0;
    for (let end; (end = chunk.indexOf(10, start)) >= 0; start = end + 1) {
      const last = chunk.subarray(start, end);
      if (length + last.length <= longest) lines.push((length ? Buffer.concat([...pieces, last]) : last).toString());
      [pieces, length] = [[], 0];
    }
    length += chunk.length - start;
    if (length > longest) pieces = [];
    else pieces.push(chunk.subarray(start));
    return lines;
  };
}
