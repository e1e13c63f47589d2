import { OLDEST_TERRAFORM } from '../../stacks/terraform-version';
import { terraformBinary } from '../support/environment';
import { runProgram } from '../support/run-program';
import { problem, type Check } from './check';

const REMEDY = `Install Terraform or OpenTofu ${OLDEST_TERRAFORM} or later. TERRAFORM_BINARY_NAME names the program.`;

export const terraformCheck: Check = {
  title: 'Terraform',
  async run() {
    const program = terraformBinary();
    const env = { ...process.env, CHECKPOINT_DISABLE: '1' };
    const { stdout, stderr } = await runProgram(program, ['version'], { env });
    const version = /^(?:Terraform|OpenTofu) v(\d+\.\d+\S*)/m.exec(stdout)?.[1];
    if (!version) return [problem(`${program} names no version. ${stderr}`, REMEDY)];
    const isTooOld = version.localeCompare(OLDEST_TERRAFORM, 'en', { numeric: true }) < 0;
    return isTooOld ? [problem(`${program} is version ${version}.`, REMEDY)] : [];
  },
};
