import { TerraformOutput, TerraformVariable, type TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { UserError } from '../config/problems';
import { addressOf, isAddressable } from '../constructs/core/expression';

function nameInTerraform(construct: IConstruct): string | undefined {
  if (construct instanceof TerraformOutput) return `output.${construct.friendlyUniqueId}`;
  if (construct instanceof TerraformVariable) return `var.${construct.friendlyUniqueId}`;
  return isAddressable(construct) ? addressOf(construct) : undefined;
}

/** Paths such as `a/b` and `a_b` give one address, and cdktf would silently merge their blocks. */
export function refuseSharedAddresses(stack: TerraformStack): void {
  const pathOf = new Map<string, string>();
  for (const construct of stack.node.findAll()) {
    const address = nameInTerraform(construct);
    if (!address) continue;
    const { path } = construct.node;
    const other = pathOf.get(address);
    if (other) throw new UserError(`${other} and ${path} would both be ${address}. Rename one.`);
    pathOf.set(address, path);
  }
}
