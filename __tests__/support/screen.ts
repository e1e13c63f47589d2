import type { Result } from './project';

const COLUMNS = 100;

/** The cdktf CLI draws these over each other, so a terminal keeps none. */
const STATUS_LINE = /\n\n(\d+ Stacks? \w+ing {2}.*|[⠀-⣿] .*)\n/g;

const linesOf = (printed: string) => printed.replace(STATUS_LINE, '').trimEnd().split(/\r?\n/);

/** What a terminal still shows when a program ends, with white space reduced as in `output`. */
export function lastScreen({ printed }: Result, rows = 24) {
  return linesOf(printed)
    .flatMap((line) => line.match(new RegExp(`.{1,${COLUMNS}}`, 'g')) ?? [''])
    .slice(-rows)
    .join('\n')
    .replace(new RegExp(`(?<=.{${COLUMNS}})\n`, 'g'), '')
    .replace(/[\s│]+/g, ' ');
}

/** The lines of a first plan that are about steps, records and reads, not the cloud's resources. */
export function planOfSteps(printed: string) {
  const [plan = ''] = printed.split(/Plan: \d+ to add/);
  const blocks = linesOf(plan)
    .join('\n')
    .split(/^.*?(?=# \S+ will be )/m);
  return blocks
    .filter((block) => /^# (terraform_data|null_resource|data\.external)\./.test(block))
    .flatMap((block) => block.split('\n').filter((line) => /[+#}\])]/.test(line)));
}
