import { App, TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { join, relative, sep } from 'node:path';
import { PROJECT_DIR } from './context';

/** The way from the folder in which Terraform runs to a path in the project. */
export function fromStackFolder(scope: Construct, projectPath = '.'): string {
  const projectDir = (scope.node.tryGetContext(PROJECT_DIR) as string | undefined) ?? '.';
  const stackFolder = join(App.of(scope).outdir, 'stacks', TerraformStack.of(scope).node.id);
  return relative(stackFolder, join(projectDir, projectPath)).replaceAll(sep, '/');
}
