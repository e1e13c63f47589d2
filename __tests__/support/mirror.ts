import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { scratchFolder } from './scratch';
import { toolPath } from './tools';

/** The flags with which `lock` finds the test tools' providers and a stand-in's, for this machine. */
export function lockFlags(standInMirror: string) {
  const merged = scratchFolder();
  let platform = '';
  for (const mirror of [standInMirror, toolPath('main', 'plugins')]) {
    const folders = readdirSync(mirror, { recursive: true, encoding: 'utf8' }).filter((path) =>
      /^registry\.terraform\.io\/.*\/(linux|darwin)_\w+$/.test(path),
    );
    for (const path of folders) {
      mkdirSync(dirname(join(merged, path)), { recursive: true });
      symlinkSync(join(mirror, path), join(merged, path));
      platform = basename(path);
    }
  }
  return ['--mirror', merged, '--platform', platform];
}
