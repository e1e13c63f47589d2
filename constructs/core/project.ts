import { App, TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { join } from 'node:path';
import { PROJECT_DIR } from './context';
import { wayToProject } from './project-paths';

/** The folder that holds cdktf.json. */
export function projectFolder(scope: Construct): string {
  return (scope.node.tryGetContext(PROJECT_DIR) as string | undefined) ?? '.';
}

/** The folder in which Terraform runs. */
export function stackFolder(scope: Construct): string {
  return join(App.of(scope).outdir, 'stacks', TerraformStack.of(scope).node.id);
}

/** The way from the stack's folder to a path in the project. */
export function fromStackFolder(scope: Construct, projectPath = '.'): string {
  return wayToProject(stackFolder(scope), projectFolder(scope), projectPath);
}
