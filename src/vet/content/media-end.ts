type Measure = (file: Buffer) => number;

const riff: Measure = (file) => 8 + file.readUInt32LE(4);

const measures: Record<string, Measure> = {
  png: (file) => {
    let end = 8;
    for (const chunk of pngChunks(file)) end = chunk.end;
    return end;
  },
  jpeg,
  gif,
  webp: riff,
  wav: riff,
  avi: riff,
  bmp: (file) => file.readUInt32LE(2),
  icns: (file) => file.readUInt32BE(4),
  eot: (file) => file.readUInt32LE(0),
  woff: (file) => file.readUInt32BE(8),
  ico: (file) => furthest(file.readUInt16LE(4), 6, (at) => file.readUInt32LE(at + 8) + file.readUInt32LE(at + 12)),
  font: (file) => furthest(file.readUInt16BE(4), 12, (at) => file.readUInt32BE(at + 8) + file.readUInt32BE(at + 12)),
  mp4,
};

/** Where a media file's own structure ends. `undefined` for a format that does not say; 0 for a broken structure. */
export function mediaEnd(format: string, file: Buffer): number | undefined {
  try {
    const end = measures[format]?.(file);
    return end !== undefined && end > file.length ? 0 : end;
  } catch (error) {
    if (error instanceof RangeError) return 0;
    throw error;
  }
}

/** Throws `RangeError` if the file ends before its last chunk. */
export function* pngChunks(file: Buffer): Generator<{ name: string; data: Buffer; end: number }> {
  for (let at = 8, name = ''; name !== 'IEND';) {
    const end = at + 12 + file.readUInt32BE(at);
    name = file.toString('latin1', at + 4, at + 8);
    yield { name, data: file.subarray(at + 8, end - 4), end };
    at = end;
  }
}

function jpeg(file: Buffer): number {
  for (let at = 2; (at = file.indexOf(0xff, at)) >= 0;) {
    const marker = file.readUInt8(at + 1);
    if (marker === 0xd9) return at + 2;
    // Stuffing, fill and restart markers have no length.
    const isBare = marker <= 1 || marker === 0xff || (marker >= 0xd0 && marker <= 0xd8);
    at += isBare ? 1 : 2 + file.readUInt16BE(at + 2);
  }
  return 0;
}

function gif(file: Buffer): number {
  const palette = (flags: number) => (flags & 0x80 ? 3 << ((flags & 7) + 1) : 0);
  for (let at = 13 + palette(file.readUInt8(10)); ; at++) {
    const block = file.readUInt8(at);
    if (block === 0x3b) return at + 1;
    if (block !== 0x21 && block !== 0x2c) return 0;
    at += block === 0x21 ? 2 : 11 + palette(file.readUInt8(at + 9));
    for (let size; (size = file.readUInt8(at)) > 0;) at += size + 1;
  }
}

function mp4(file: Buffer): number {
  let at = 0;
  while (at + 8 <= file.length && /^[\w ]{4}$/.test(file.toString('latin1', at + 4, at + 8))) {
    const short = file.readUInt32BE(at);
    const size = short === 1 ? Number(file.readBigUInt64BE(at + 8)) : short || file.length - at;
    if (size < 8 || at + size > file.length) break;
    at += size;
  }
  return at;
}

/** The furthest end that a table of 16-byte records points to. */
function furthest(records: number, start: number, endOf: (at: number) => number): number {
  let end = 0;
  for (let index = 0; index < records; index++) end = Math.max(end, endOf(start + index * 16));
  return end;
}
