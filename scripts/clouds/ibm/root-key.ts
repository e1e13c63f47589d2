import type { KeyInUseInput } from '../../../constructs/ibm/step-inputs';
import { json, RequestError } from '../../support/request';
import { isPrivateVisibility, type IbmSession } from './session';

interface KeyInstance {
  readonly extensions?: { readonly endpoints?: Partial<Record<'public' | 'private', string>> };
}

interface Registrations {
  readonly resources?: readonly { readonly keyId: string; readonly resourceCrn: string }[] | null;
}

/**
 * Whether the key service shows the cluster's secrets under another key of the file's instance.
 * The containers API names no key. An instance that is closed to this caller shows nothing.
 */
export async function usesAnotherKey(
  session: IbmSession,
  { clusterCrn, kms }: Pick<KeyInUseInput, 'clusterCrn' | 'kms'>,
): Promise<boolean> {
  try {
    const path = `/v2/resource_instances/${kms.instanceId}`;
    const { extensions } = await json<KeyInstance>(session.call('resources', path));
    const origin = extensions?.endpoints?.[isPrivateVisibility() ? 'private' : 'public'];
    if (!origin) return false;
    const { resources } = await json<Registrations>(
      session.callAt(`${origin}/api/v2/keys/registrations`, {
        query: { urlEncodedResourceCRNQuery: clusterCrn },
        headers: { 'bluemix-instance': kms.instanceId },
        retries: 1,
      }),
    );
    const keys = (resources ?? []).filter(({ resourceCrn }) => resourceCrn === clusterCrn);
    return keys.length > 0 && !keys.some(({ keyId }) => keyId === kms.keyId);
  } catch (error) {
    // A private-only instance, or a firewall, must not stop every plan.
    const isClosed = error instanceof RequestError && (!error.status || !error.isTransient);
    if (isClosed) return false;
    throw error;
  }
}
