import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Ibm } from '.';
import { Project } from '../project';

/** Plain Terraform, so that a test says what the provider does without the product's care. */
export function plainStack(ibm: Ibm, binary = 'terraform') {
  const project = new Project({}, [ibm]);
  project.env.TERRAFORM_BINARY_NAME = binary;
  project.synth = () => mkdirSync(project.stackFolder('s'), { recursive: true });

  function write(resource: object) {
    const terraform = { required_providers: { ibm: { source: 'ibm-cloud/ibm' } } };
    project.synth();
    writeFileSync(
      join(project.stackFolder('s'), 'main.tf.json'),
      JSON.stringify({ terraform, resource }),
    );
    ibm.cloud.events.length = 0;
  }

  return {
    project,
    /** The planned actions with the resources' names, or else the error. */
    async planned(resources: object) {
      write(resources);
      const { code, changes, output } = await project.plan('s');
      if (code === 1) return output;
      return changes.map(({ action, address }) => `${action} ${address.split('.')[1]}`).sort();
    },
    applied(resources: object, ...flags: string[]) {
      write(resources);
      return project.apply('s', ...flags);
    },
  };
}
