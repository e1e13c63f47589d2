import { Project, type StandIn } from '../support/project';
import type { Files } from '../support/scratch';

/** Runs the command and sorts what it printed by check: `ok`, `skip`, or `FAIL`/`WARN` and the text. */
export async function doctor(file: object, standIn: StandIn = {}, others: Files = {}) {
  const project = new Project({ 'clusters/demo.yaml': file, ...others }, [standIn]);
  const result = await project.command('doctor', 'demo');
  const [list = '', summary] = result.stdout.trim().split(/\n\n(?=\d+ problem)/);
  if (!summary) throw new Error(`No report: ${result.output}`);
  const checks = Object.fromEntries(
    list.split(/\n(?=\S)/).map((block) => {
      const [head = '', ...lines] = block.split('\n');
      return [head.slice(6), [head.slice(0, 4), ...lines].join(' ').replace(/\s+/g, ' ').trim()];
    }),
  );
  return { ...result, project, checks, summary };
}

/** Matches a check with that status whose text has all the parts, in any order. */
const saying =
  (status: string) =>
  (...parts: string[]) => {
    const escaped = parts.map((part) => `(?=.*${part.replace(/[^\w ]/g, '\\$&')})`);
    return expect.stringMatching(new RegExp(`^${status}${escaped.join('')}`));
  };

export const fails = saying('FAIL');
export const warns = saying('WARN');

export const all = (status: string, ...titles: string[]) =>
  Object.fromEntries(titles.map((title) => [title, status]));
