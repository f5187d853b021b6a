/** The whole lines of text that arrives in pieces, read no faster than they are used. An unfinished last line is left out. */
export async function* splitLines(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let started = '';
  for await (const piece of pieces) {
    const lines = piece.split('\n');
    lines[0] = started + lines[0]!;
    started = lines.pop()!;
    yield* lines;
  }
}
