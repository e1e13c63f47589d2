import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '../../config/problems';

const INSTALLED = 'node_modules/openshift-cdktf';

const TEMPLATES = [
  'cdktf.json',
  'clusters/ibm-roks.yaml',
  'clusters/azure-upi.yaml',
  '.github/workflows/review.yml',
  '.github/workflows/review-comment.yml',
];

const IGNORED = [
  'node_modules/',
  'cdktf.out/',
  'state/',
  '*.tfstate',
  '*.tfstate.*',
  'pull-secret*',
];

export function run(): void {
  if (!existsSync(INSTALLED)) {
    throw new UserError(
      `${INSTALLED} is missing. Run "npm init -y" in this folder, and then "npm install" with the package's tarball or git URL.`,
    );
  }
  // A project that has begun must not get the sample clusters back.
  const templates = TEMPLATES.filter(
    (path) => !(path.startsWith('clusters/') && existsSync('clusters')),
  );
  for (const path of templates) {
    if (existsSync(path)) {
      console.log(`Kept ${path}`);
      continue;
    }
    const text = readFileSync(join(INSTALLED, path), 'utf8')
      .replaceAll('node bin/', `node ${INSTALLED}/bin/`)
      .replace('../schema/', `../${INSTALLED}/schema/`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    console.log(`Wrote ${path}`);
  }

  const present = existsSync('.gitignore') ? readFileSync('.gitignore', 'utf8') : '';
  const missing = IGNORED.filter((pattern) => !present.split(/\r?\n/).includes(pattern));
  if (missing.length > 0) appendFileSync('.gitignore', `${present && '\n'}${missing.join('\n')}\n`);
  console.log('Edit or delete the files in clusters/, then run: npx cdktf synth');
}
