// A range is {start, end} in UTF-16 units. A hunk is what `diff` gives.

/** The server counts code points; JavaScript counts UTF-16 units, two for an emoji. */
export function inUnits(text, ranges) {
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  return ranges.map((range) => ({ ...range, start: units[range.start], end: units[range.end] }));
}

export const inCodePoints = (text, position) => [...text.slice(0, position)].length;

export const byPlace = (a, b) => a.start - b.start || a.end - b.end;

/** An empty range overlaps one that it lies strictly inside. */
export const overlap = (a, b) => a.start < b.end && b.start < a.end;
export const touch = (a, b) => a.start <= b.end && b.start <= a.end;

/** How far the hunks before a range move it. */
export const shiftOf = (range, hunks) =>
  hunks.reduce((shift, hunk) => (hunk.end <= range.start ? hunk.to - hunk.end : shift), 0);

export const shifted = (range, by) => ({ ...range, start: range.start + by, end: range.end + by });

/** The ranges that no hunk changes, at their new places. */
export const surviving = (ranges, hunks) =>
  ranges
    .filter((range) => !hunks.some((hunk) => overlap(hunk, range)))
    .map((range) => shifted(range, shiftOf(range, hunks)));

/** The range without the white space at its ends. */
export function trimmed(range, text) {
  const inner = text.slice(range.start, range.end);
  const start = range.end - inner.trimStart().length;
  return { ...range, start, end: start + inner.trim().length };
}
