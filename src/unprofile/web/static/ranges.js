/** The server counts code points; JavaScript counts UTF-16 units, two for an emoji. */
export function inUnits(text, ranges, shift = 0) {
  const units = [shift];
  for (const character of text) units.push(units.at(-1) + character.length);
  return ranges.map((range) => ({ ...range, start: units[range.start], end: units[range.end] }));
}

/** The one stretch [start, end) of `before` outside which `after` is the same. */
export function difference(before, after) {
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before[start] === after[start]) start++;
  let tail = 0;
  while (tail < shorter - start && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { start, end: before.length - tail, growth: after.length - before.length };
}

export const shifted = (range, by) => ({ ...range, start: range.start + by, end: range.end + by });

/** The ranges of `before` that `after` still has, at their new places. */
export function surviving(ranges, before, after) {
  const { start, end, growth } = difference(before, after);
  return ranges.flatMap((range) => {
    if (range.end <= start) return [range];
    return range.start >= end ? [shifted(range, growth)] : [];
  });
}

/** The range without the white space at its ends. */
export function trimmed(range, text) {
  const inner = text.slice(range.start, range.end);
  const start = range.end - inner.trimStart().length;
  return { ...range, start, end: start + inner.trim().length };
}
