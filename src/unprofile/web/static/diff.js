// Compare two texts word by word.

const TOKEN = /[\p{L}\p{N}\p{M}]+(?:['’]\p{L}+)*|\S/gu;
const COMMON = new Set(
  `a about also am an and are as at be been but by can did do for from had has have i i'm i've if in
  is it it's just me my not of on or our so than that the their them then there they this to too us
  very was we were what when who will with would you your`.split(/\s+/),
);

export const tokens = (text) =>
  [...text.matchAll(TOKEN)].map(({ 0: word, index }) => ({ word, start: index, end: index + word.length }));

export const folded = (word) => word.toLowerCase().replaceAll("’", "'").replace(/(?<!^it)'s$/, "");
const isTelling = (word) => /[\p{L}\p{N}]/u.test(word) && !COMMON.has(folded(word));

/** The words of a text that could tell something, in lower case. */
export const tellingWords = (text) =>
  new Set(tokens(text).map(({ word }) => word).filter(isTelling).map(folded));

/** Each stretch [start, end) of `before` that differs, with its place [from, to) in `after`. */
export function diff(before, after) {
  if (before === after) return [];
  const [a, b] = [tokens(before), tokens(after)];
  const ends = [before, after].map(({ length }) => ({ start: length, end: length }));
  const hunks = [];
  let [start, from] = [0, 0];
  for (const [old, now] of [...matches(a, b).map(([i, j]) => [a[i], b[j]]), ends]) {
    let [end, to] = [old.start, now.start];
    const isSameSpace = (i, j) => start < end && from < to && before[i] === after[j] && /\s/.test(after[j]);
    while (isSameSpace(end - 1, to - 1)) [end, to] = [end - 1, to - 1];
    while (isSameSpace(start, from)) [start, from] = [start + 1, from + 1];
    if (start < end || from < to) hunks.push({ start, end, from, to });
    [start, from] = [old.end, now.end];
  }
  return hunks;
}

/** Pairs of equal tokens, in order: the common ends, then the longest run, then each side of it. */
function matches(a, b) {
  const pairs = [];
  let [head, i, j] = [0, a.length, b.length];
  while (head < Math.min(i, j) && a[head].word === b[head].word) pairs.push([head, head++]);
  while (head < Math.min(i, j) && a[i - 1].word === b[j - 1].word) pairs.push([--i, --j]);
  const places = Map.groupBy(b.keys(), (index) => b[index].word);
  for (const parts = [[head, i, head, j]]; parts.length; ) {
    const [aStart, aEnd, bStart, bEnd] = parts.pop();
    let [best, runs] = [{ size: 0 }, new Map()];
    for (let x = aStart; x < aEnd; x++) {
      const next = new Map();
      for (const y of places.get(a[x].word) ?? []) {
        if (y < bStart || y >= bEnd) continue;
        const size = (runs.get(y - 1) ?? 0) + 1;
        next.set(y, size);
        // One "the" or one comma in common is chance.
        if (size > best.size && (size > 1 || isTelling(a[x].word))) best = { size, x, y };
      }
      runs = next;
    }
    const { size, x, y } = best;
    for (let back = 0; back < size; back++) pairs.push([x - back, y - back]);
    if (size) parts.push([aStart, x - size + 1, bStart, y - size + 1], [x + 1, aEnd, y + 1, bEnd]);
  }
  return pairs.sort(([x], [y]) => x - y);
}
