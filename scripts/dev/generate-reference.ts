import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { referenceFiles } from './reference-pages';

for (const [path, content] of Object.entries(referenceFiles())) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}
