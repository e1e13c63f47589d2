import type { ExecFileOptions } from 'node:child_process';
import { UserError } from '../../config/problems';
import { runProgram } from './run-program';

/** Returns what git printed, or throws what it complained of. */
export async function git(args: string[], options: ExecFileOptions = {}): Promise<string> {
  const { ok, stdout, stderr } = await runProgram('git', args, options);
  if (!ok) throw new UserError(`git ${args[0]} failed: ${stderr.trim()}`);
  return stdout.trim();
}
