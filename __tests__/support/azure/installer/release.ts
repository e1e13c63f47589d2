import { execFileSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';

/** 5.0 follows 4.22, and is taken to behave like it. */
export function minorOf(version: string) {
  const [major, minor] = version.split('.').map(Number);
  return major === 4 ? minor! : 23 + minor!;
}

function describeBinary(path: string) {
  // The command asks no server. Should that change, it meets a closed port.
  const env = { HTTPS_PROXY: 'http://127.0.0.1:9', HTTP_PROXY: 'http://127.0.0.1:9' };
  const printed = execFileSync(path, ['version'], {
    cwd: tmpdir(),
    env,
    encoding: 'utf8',
    stdio: 'pipe',
  });
  const version = / v?(\d+\.\d+\.\d+\S*)$/m.exec(printed)?.[1];
  if (!version) throw new Error(`TEST_INSTALLER names no release. It printed: ${printed}`);
  /** Missing if it installs on any. */
  const architecture = /^release architecture (amd64|arm64)$/m.exec(printed)?.[1];
  return { path, version, minor: minorOf(version), architecture };
}

/** The real `openshift-install` that TEST_INSTALLER puts in place of the imitation. */
export const REAL_INSTALLER = process.env.TEST_INSTALLER
  ? describeBinary(resolve(process.env.TEST_INSTALLER))
  : undefined;
