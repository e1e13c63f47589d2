import { copyFileSync, existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { PROJECT_LOCK_FILE, STACK_LOCK_FILE } from './output-files';

/** Follows symbolic links as far as the path exists. */
function realPath(path: string): string {
  return existsSync(path)
    ? realpathSync.native(path)
    : join(realPath(dirname(path)), basename(path));
}

/**
 * The way from a stack's folder to a path in the project. Both ends are real paths, because ".."
 * leads out of the folder that a link points to, and a wrong way would lose the state.
 */
export function wayToProject(stackFolder: string, projectDir: string, projectPath = '.'): string {
  const target = join(realPath(projectDir), projectPath);
  return relative(realPath(stackFolder), target).replaceAll(sep, '/');
}

export function copyLockFile(projectDir: string, stackFolder: string): void {
  const lockFile = join(projectDir, PROJECT_LOCK_FILE);
  if (existsSync(lockFile)) copyFileSync(lockFile, join(stackFolder, STACK_LOCK_FILE));
}
