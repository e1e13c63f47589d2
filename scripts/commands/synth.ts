import { ProjectApp } from '../project/app';
import { selection } from '../support/environment';

export async function run(options: { readonly explain?: string }): Promise<void> {
  if (options.explain !== undefined) {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- only this needs the schemas
    const { explain } = require('../project/explain') as typeof import('../project/explain');
    return void process.stdout.write(explain(options.explain, selection()));
  }
  const { outdir, stacks, stdout, stderr } = await new ProjectApp().run(selection());
  process.stdout.write(stdout);
  process.stderr.write(stderr);
  console.log(`Wrote ${outdir}: ${stacks.join(', ')}`);
}
