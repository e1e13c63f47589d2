import type { AzureAccount } from '../../../../config/install-config/azure-cloud';
import type { AzureTarget } from '../../../../config/shared-tags/azure';
import type { TagInput } from '../../../../constructs/hooks/shared-tags';
import { TagWriter } from '../tag-writer';

export async function run({ access, target }: TagInput<AzureAccount, AzureTarget>): Promise<void> {
  await (await TagWriter.open(access, target)).tag();
}
