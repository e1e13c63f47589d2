import { code, visible, wholeCode } from '../support/shown-text';
import type { Difference } from './kind-status';
import type { Row, Verdict } from './rows';

const TITLES = [
  'Cluster',
  'Kind',
  'Region',
  'Version',
  'Updates',
  'Support ends',
  'Workers',
  'Health',
  'File',
];
const VERDICTS: Verdict[] = ['equal', 'differs', 'refused', 'not deployed', 'no file', 'error'];
const MOST_UPDATES = 3;

function cellsOf(row: Row): string[] {
  const { name, kind, region, version, updates, endOfSupport, workers, health, verdict } = row;
  const more = updates && updates.length > MOST_UPDATES ? ', …' : '';
  const offered = updates && (updates.slice(0, MOST_UPDATES).join(', ') || 'none') + more;
  const staff = workers && `${workers.ready}/${workers.all}`;
  const cells = [name, kind, region, version, offered, endOfSupport, staff, health, verdict];
  return cells.map((cell) => cell || '-');
}

/** Marks what came from a file or a cloud, as the format needs it. */
type Quote = (text: string) => string;

function lineOf({ field, part, file, cloud }: Difference, quote: Quote): string {
  const side = (value: unknown, where: string): string[] => {
    if (value === undefined) return [];
    const text = typeof value === 'string' && value ? value : JSON.stringify(value);
    return [`${value === null ? 'unset' : quote(text)} in the ${where}`];
  };
  const sides = [...side(file, 'file'), ...side(cloud, 'cloud')].join(', ');
  return `${quote(field)}${part ? ` (${quote(part)})` : ''}${sides && `: ${sides}`}`;
}

/** Each entry is a line, and those below it. */
function detailsOf({ verdict, differences, errors, notes = [] }: Row, quote: Quote): string[][] {
  const linesIn = (text = ''): string[] =>
    text.split(/\r?\n/).flatMap((line) => (line.trim() ? quote(line.trim()) : []));
  return [
    ...errors.map(linesIn),
    ...differences.map((one) => [
      lineOf(one, quote),
      ...linesIn(one.note),
      ...linesIn(one.refusal && `Refused: ${one.refusal}`),
    ]),
    ...notes.map(linesIn),
    ...(verdict === 'refused' ? [['A refused plan stops early, so more may differ.']] : []),
  ];
}

function countsOf(rows: readonly Row[]): string {
  const counts = VERDICTS.flatMap((verdict) => {
    const count = rows.filter((row) => row.verdict === verdict).length;
    return count > 0 ? `${verdict}: ${count}` : [];
  });
  return `Clusters: ${rows.length} (${counts.join(', ')})`;
}

function text(rows: readonly Row[]): string {
  const table = [TITLES, ...rows.map((row) => cellsOf(row).map(visible))];
  const widths = TITLES.map((_, at) => Math.max(...table.map((cells) => cells[at]?.length ?? 0)));
  const lines = table.map((cells) =>
    cells
      .map((cell, at) => cell.padEnd(widths[at] ?? 0))
      .join('  ')
      .trimEnd(),
  );
  const details = rows.flatMap((row) => {
    const entries = detailsOf(row, visible).map((entry) => `  ${entry.join('\n    ')}`);
    return entries.length > 0 ? [visible(row.name), ...entries].join('\n') : [];
  });
  return [lines.join('\n'), ...details, countsOf(rows)].join('\n\n');
}

function markdown(rows: readonly Row[]): string {
  const cell = (words: string): string =>
    /^[\w ,./…-]*$/.test(words) ? words : code(words).replaceAll('|', '\\|');
  const table = [TITLES, TITLES.map(() => '---'), ...rows.map((row) => cellsOf(row).map(cell))];
  const details = rows.flatMap((row) => {
    const entries = detailsOf(row, wholeCode).map((entry) => `- ${entry.join('\n  - ')}`);
    return entries.length > 0 ? [`### ${code(row.name)}`, entries.join('\n')] : [];
  });
  const lines = table.map((cells) => `| ${cells.join(' | ')} |`);
  return ['## Cluster status', countsOf(rows), lines.join('\n'), ...details].join('\n\n');
}

export const FORMATS = {
  text,
  markdown,
  json: (clusters: readonly Row[]): string => JSON.stringify({ clusters }, null, 2),
};
