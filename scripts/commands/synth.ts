import { outputFolder } from '../support/environment';
import { synthesizeProject } from '../support/project';

export function run(): void {
  const stacks = synthesizeProject().map(({ stack }) => stack);
  console.log(`Wrote ${outputFolder()}: ${stacks.join(', ')}`);
}
