import { UserError } from '../../../../config/problems';
import type { StorageChoiceInput } from '../../../../constructs/ibm/step-inputs';

export function run({ deployed, wanted = deployed }: StorageChoiceInput): Promise<void> {
  if (wanted === deployed) return Promise.resolve();
  throw new UserError(
    `The file has forceDeleteStorage: ${wanted}, but the cluster was last deployed with ${deployed}, which would ${deployed ? 'delete' : 'keep'} its volumes. Deploy that edit by itself, and then try again.`,
  );
}
