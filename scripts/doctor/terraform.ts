import { TERRAFORM_VERSION } from '../../stacks/cluster-stack';
import { terraformBinary } from '../support/environment';
import { runProgram } from '../support/run-program';
import { problem, type Check } from './check';

const OLDEST = TERRAFORM_VERSION.replace('>=', '').trim();
const REMEDY = `Install Terraform or OpenTofu ${OLDEST} or later. TERRAFORM_BINARY_NAME names the program.`;

export const terraformCheck: Check = {
  title: 'Terraform',
  async run() {
    const program = terraformBinary();
    const env = { ...process.env, CHECKPOINT_DISABLE: '1' };
    const { stdout, stderr } = await runProgram(program, ['version'], { env });
    const version = /^(?:Terraform|OpenTofu) v(\d+\.\d+\S*)/m.exec(stdout)?.[1];
    if (!version) return [problem(`${program} names no version. ${stderr}`, REMEDY)];
    const isTooOld = version.localeCompare(OLDEST, 'en', { numeric: true }) < 0;
    return isTooOld ? [problem(`${program} is version ${version}.`, REMEDY)] : [];
  },
};
