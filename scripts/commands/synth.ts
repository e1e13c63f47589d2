import { ProjectApp } from '../project/app';
import { selection } from '../support/environment';

export async function run(): Promise<void> {
  const { outdir, stacks, stdout, stderr } = await new ProjectApp().run(selection());
  process.stdout.write(stdout);
  process.stderr.write(stderr);
  console.log(`Wrote ${outdir}: ${stacks.join(', ')}`);
}
