import { accessSync, constants } from 'node:fs';
import { resolve } from 'node:path';
import { writeMirror } from './mirror';

/** The program of the real provider, if the tests are to use it in place of the imitation. */
export const REAL_PROVIDER = process.env.TEST_IBM_PROVIDER;

// It pauses for ten seconds or more after each change.
if (REAL_PROVIDER) jest.setTimeout(30 * 60_000);

/** It finds the stand-in as every other client does, through the proxy in its environment. */
export function offerRealProvider(program: string) {
  accessSync(program, constants.X_OK);
  return {
    // Terraform hashes the mirror's file at every command, and the real one is very large.
    providerMirror: writeMirror('#!/bin/sh\nexec "$TEST_IBM_PROVIDER" "$@"\n'),
    env: { TEST_IBM_PROVIDER: resolve(program) },
    stop: async () => undefined,
  };
}
