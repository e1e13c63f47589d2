import { App, TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { PROJECT_DIR } from './context';

/** Follows symbolic links as far as the path exists. */
function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}

/** The folder that holds cdktf.json. */
export function projectFolder(scope: Construct): string {
  return realPath((scope.node.tryGetContext(PROJECT_DIR) as string | undefined) ?? '.');
}

/** The folder in which Terraform runs. */
export function stackFolder(scope: Construct): string {
  return realPath(join(App.of(scope).outdir, 'stacks', TerraformStack.of(scope).node.id));
}

/**
 * The way from the stack's folder to a path in the project. Both ends are real paths, because ".."
 * leads out of the folder that a link points to, and a wrong way would lose the state.
 */
export function fromStackFolder(scope: Construct, projectPath = '.'): string {
  return relative(stackFolder(scope), join(projectFolder(scope), projectPath)).replaceAll(sep, '/');
}
