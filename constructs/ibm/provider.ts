import { TerraformDataSource, TerraformResource, TerraformStack, Token } from 'cdktf';
import type { Construct } from 'constructs';
import { IbmProvider } from '../../.gen/providers/ibm/provider';
import { UserError } from '../../config/problems';
import { StackDeclarations } from '../core/declarations';

/** Call it once `cluster` is built. Without `chosen`, the stack's default provider is used or added. */
export function useProvider(cluster: Construct, region: string, chosen?: IbmProvider): void {
  for (const part of chosen ? cluster.node.findAll() : []) {
    const isBlock = part instanceof TerraformResource || part instanceof TerraformDataSource;
    if (isBlock && part.terraformResourceType.startsWith('ibm_')) part.provider = chosen;
  }
  const stack = TerraformStack.of(cluster);
  StackDeclarations.of(stack).beforeSynth(() => {
    const usual = stack
      .allProviders()
      .find((one) => one.terraformResourceType === 'ibm' && !one.alias);
    const provider = chosen ?? usual ?? new IbmProvider(stack, '@ibm', { region });
    const actual = (provider as IbmProvider).region;
    // The provider would create the VPC in its own region, and the steps would look in ours.
    if (actual === region || Token.isUnresolved(actual)) return;
    throw new UserError(
      `${cluster.node.path} is in ${region}, but its IBM provider has ${actual ? `the region ${actual}` : 'no region'}. Give the cluster provider: new ibm.IbmProvider(stack, '${region}', { region: '${region}', alias: '${region}' }).`,
    );
  });
}
