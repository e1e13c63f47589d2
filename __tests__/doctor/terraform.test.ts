import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { runChecks } from '../../scripts/doctor/check';
import { terraformCheck } from '../../scripts/doctor/terraform';
import { scratchFolder } from '../support/scratch';
import { describeWithTools, toolPath } from '../support/tools';

afterEach(() => jest.restoreAllMocks());

async function examine(program: string) {
  jest.replaceProperty(process, 'env', { TERRAFORM_BINARY_NAME: program });
  const { status, findings } = (await runChecks([terraformCheck]))[0]!;
  return `${status} ${findings.map(({ message, remedy }) => `${message} ${remedy}`)}`;
}

function programSaying(text: string) {
  const path = join(scratchFolder({ terraform: `#!/bin/sh\necho '${text}'\n` }), 'terraform');
  chmodSync(path, 0o755);
  return path;
}

test.each([
  [
    'Terraform v1.9.8',
    /^fail .* is version 1\.9\.8\. Install Terraform or OpenTofu 1\.10 or later/,
  ],
  ['OpenTofu v1.6.2', /^fail .* is version 1\.6\.2/],
  ['Terraform v1.10.0', /^ok/],
  ['Terraform v2.0.0-beta1', /^ok/],
  ['something else', /^fail .* names no version/],
])('a program that says "%s"', async (text, expected) => {
  expect(await examine(programSaying(text))).toMatch(expected);
});

test('a missing program is a finding, not a crash', async () => {
  expect(await examine(join(scratchFolder(), 'terraform'))).toMatch(
    /^fail Cannot run .* Install it/,
  );
});

describeWithTools('the real programs', () => {
  test.each(['terraform', 'tofu'])('%s passes', async (name) => {
    expect(await examine(toolPath('main', `bin/${name}`))).toBe('ok ');
  });
});
