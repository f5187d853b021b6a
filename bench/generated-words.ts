let state = 1;

/** From 0 to 1, and the same on each run. */
export const random = () => (state = (state * 48271) % 2147483647) / 2147483647;

const vocabulary = Array.from({ length: 30_000 }, () =>
  Array.from({ length: 3 + random() * 7 }, () => 'etaoinshrdlcumwfgypb'[Math.floor(random() ** 1.5 * 20)]).join(''),
);

/** As in real text, the nth commonest word is about n times rarer than the first. */
export const words = (count) =>
  Array.from({ length: count }, () => vocabulary[Math.floor(vocabulary.length ** random()) - 1]);
