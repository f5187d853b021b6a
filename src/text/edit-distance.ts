/**
 * How many letters must be added, dropped, changed or swapped with a neighbour to turn one word into the other.
 * It gives up early, with some number above `limit`, once the distance is known to exceed that.
 */
export function editDistance(from: string, to: string, limit = Infinity): number {
  let earlier: number[] = [];
  let row: number[] = [];
  for (let j = 0; j <= to.length; j++) row.push(j);
  for (let i = 0; i < from.length; i++) {
    const next = [i + 1];
    let least = i + 1;
    for (let j = 0; j < to.length; j++) {
      const swapped = i > 0 && j > 0 && from[i] === to[j - 1] && from[i - 1] === to[j] ? earlier[j - 1]! + 1 : Infinity;
      const distance = Math.min(next[j]! + 1, row[j + 1]! + 1, row[j]! + (from[i] === to[j] ? 0 : 1), swapped);
      next.push(distance);
      least = Math.min(least, distance);
    }
    if (least > limit) return least;
    [earlier, row] = [row, next];
  }
  return row[to.length]!;
}
