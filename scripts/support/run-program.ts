import { execFile, type ExecFileOptions } from 'node:child_process';
import { UserError } from '../../config/problems';

export interface Finished {
  readonly ok: boolean;
  /** It was stopped at its `timeout`. */
  readonly isLate: boolean;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs a program without a shell and collects what it prints. Throws only if it cannot start. */
export function runProgram(
  program: string,
  args: readonly string[],
  options: ExecFileOptions = {},
): Promise<Finished> {
  return new Promise((resolve, reject) => {
    const settings = { maxBuffer: Infinity, ...options, encoding: 'utf8' } as const;
    const child = execFile(program, args, settings, (error, stdout, stderr) => {
      if (typeof error?.code === 'string') {
        reject(
          new UserError(`Cannot run ${program} (${error.code}). Install it and put it on PATH.`),
        );
      } else resolve({ ok: !error, isLate: child.killed, stdout, stderr });
    });
    child.stdin?.end();
  });
}
