import { execFileSync } from 'node:child_process';

const AUTHOR = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];

/** Git in a folder. It needs no settings of this machine to commit. */
export const gitIn =
  (cwd: string, env?: NodeJS.ProcessEnv) =>
  (...args: string[]) =>
    execFileSync('git', [...AUTHOR, ...args], { cwd, env, encoding: 'utf8', stdio: 'pipe' });

/** Makes a folder a repository with one commit. */
export function commitAll(folder: string) {
  const git = gitIn(folder);
  git('init');
  git('add', '--all');
  git('commit', '-m', 'Base');
}
