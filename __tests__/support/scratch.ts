import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';

const folders: string[] = [];

afterAll(() => {
  if (process.env.KEEP_TEST_FOLDERS) return;
  for (const folder of folders) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
});

/** Contents by path. An object is written as YAML. */
export type Files = Record<string, string | Buffer | object>;

/** A new folder that is removed after the test file, unless KEEP_TEST_FOLDERS is set. */
export function scratchFolder(files: Files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'openshift-cdktf-test-'));
  folders.push(folder);
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(join(folder, path), isRaw ? content : stringify(content));
  }
}
