const LONGEST_TEXT = 300;

/** Spells out the signs that would steer a terminal or break a line. */
export function visible(text: string): string {
  return text.replace(
    /[\p{C}\u2028\u2029]/gu,
    (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`,
  );
}

/** A Markdown code span, inside which GitHub renders nothing and mentions nobody. */
export function wholeCode(text: string): string {
  const longestRun = Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length));
  const [fence, gap] = ['`'.repeat(longestRun + 1), longestRun > 0 ? ' ' : ''];
  return `${fence}${gap}${visible(text)}${gap}${fence}`;
}

/** The same, cut to a length that a list can hold. */
export function code(text: string): string {
  const shown = visible(text);
  return wholeCode(shown.length > LONGEST_TEXT ? `${shown.slice(0, LONGEST_TEXT)}…` : shown);
}
