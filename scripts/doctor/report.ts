import type { Finding, Outcome } from './check';

const LABELS = { ok: 'ok  ', warn: 'WARN', fail: 'FAIL', skip: 'skip' };
const INDENT = ' '.repeat(6);

const count = (amount: number, noun: string): string =>
  `${amount} ${noun}${amount === 1 ? '' : 's'}`;

function describe({ message, remedy }: Finding): string {
  const text = [message.trim(), ...(remedy ? [remedy] : [])].join('\n');
  return `${INDENT}- ${text.replaceAll('\n', `\n${INDENT}  `)}`;
}

export function report(stack: string, outcomes: readonly Outcome[]): string {
  const findings = outcomes.flatMap((outcome) => outcome.findings);
  const warnings = findings.filter(({ isWarning }) => isWarning).length;
  const problems = findings.length - warnings;
  const skipped = outcomes.filter(({ status }) => status === 'skip').length;
  const summary = [
    `${count(problems, 'problem')}, ${count(warnings, 'warning')}.`,
    ...(skipped > 0 ? [`Fix them and run this again for ${count(skipped, 'skipped check')}.`] : []),
    ...(problems === 0 ? [`Next: npx cdktf deploy ${stack}`] : []),
  ];
  const lines = outcomes.flatMap(({ status, title, findings }) => [
    `${LABELS[status]}  ${title}`,
    ...findings.map(describe),
  ]);
  return [...lines, '', summary.join(' ')].join('\n');
}
