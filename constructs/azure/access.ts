import { dependable, TerraformStack, type ITerraformDependable } from 'cdktf';
import { Construct } from 'constructs';
import type { AzureUpiConfig } from '../../config/azure-upi/schema';
import { condition, hcl, localValue, type Condition } from '../core/expression';
import { Observation, repairedWhen } from '../core/observation';
import { PlanWarning } from '../core/warning';
import { Step, type Computable } from '../core/step';
import {
  allScopes,
  optionalComponentsOf,
  seenAccess,
  sharedScopes,
  type AccessInput,
  type SharedScopes,
} from './access-inputs';
import type { ClusterGroup } from './cluster-group';
import type { CredentialsGroup } from './credentials-group';
import type { Infrastructure } from './infrastructure';
import { recordIn } from './install-storage';
import type { Installation } from './installation';
import { Issuer, type CredentialsPlan } from './issuer';
import { azureReads, azureSteps } from './steps';

export interface ClusterAccessProps {
  readonly config: AzureUpiConfig;
  readonly destination: ClusterGroup;
  readonly credentialsGroup: CredentialsGroup;
  readonly credentials: CredentialsPlan;
  readonly infrastructure: Infrastructure;
  readonly installation: Installation;
}

/** Each under a key that stays while it does. An ID itself may be unknown when planning. */
function byKey({
  network,
  zone,
  encryptionSets,
  identities,
}: SharedScopes): Record<string, string> {
  const named = [...encryptionSets, ...identities].map((id) => {
    const [, , , , group, , , type, name] = id.split('/');
    return [`${type}/${group}/${name}`.toLowerCase(), id] as const;
  });
  return { ...(network && { network }), ...(zone && { zone }), ...Object.fromEntries(named) };
}

/** The state tells the mode. Should it forget, a running cluster must not be taken for a new one. */
function keepsItsMode({ credentials, installation }: ClusterAccessProps): Condition {
  const record = recordIn(installation.storage.container);
  // A record without settings was lost and made anew.
  const holdsSecret = hcl`can(${record}.bootstrapped) && !can(${record}.publicKey) && try(${record}.settings, "") != ""`;
  return condition(
    hcl`${credentials.keepsFormerMode} || !(${holdsSecret})`,
    'This cluster was installed with a client secret, but the step that fetched its installer, by which the state knew that, is gone or would be replaced. Restore it in the state, and plan without -replace.',
  );
}

/**
 * What the cluster may do in Azure. Steps keep its identities and roles: they depend on the mode
 * that it was installed in and the secret that it holds, and the provider spends minutes on a role.
 */
export class ClusterAccess extends Construct {
  /** Ends when the cluster has its roles. */
  readonly granted: ITerraformDependable;
  /** Removes the identities, once no machine is left. */
  readonly cleanup: ITerraformDependable;
  readonly input: Computable<AccessInput>;

  constructor(scope: Construct, id: string, props: ClusterAccessProps) {
    super(scope, id);
    const { config, destination, credentials, infrastructure, installation } = props;
    const { keepsFormerMode, issuer } = credentials;
    const { cluster, claim } = destination;
    const { placement } = props.credentialsGroup;
    const { storage, ignition } = installation;
    const shared = sharedScopes(config.installConfig, cluster.subscriptionId);

    // Another region replaces the groups, which must be empty by then.
    const target = { ...cluster, location: placement.location };
    const cleanup = new Step(this, 'cleanup', {
      step: azureSteps['remove-identities'],
      input: { cluster, claim, credentialsGroup: placement.resourceGroupName },
      triggers: target,
    });
    this.cleanup = cleanup;
    const revocations = new Step(this, 'shared_cleanup', {
      step: azureSteps['revoke-roles'],
      forEach: byKey(shared),
      input: { cluster, claim, scope: hcl`each.value` },
      triggers: hcl`[${localValue(this, 'cluster', target)}, lower(each.value)]`,
      // Azure deletes no role that is still assigned.
      dependsOn: [cleanup],
    });
    // That step creates the identities and publishes the key, since the files name them.
    const documents =
      issuer && new Issuer(scope, 'issuer', { placement, name: issuer.account, keepsFormerMode });
    ignition.dependsOn?.push(...[cleanup, documents?.container ?? []].flat().map(dependable));

    const { identity } = infrastructure;
    const formerRoles = identity?.keepFormerRoles(keepsFormerMode) ?? [];
    const input = {
      store: storage.ref,
      release: config.openshiftVersion,
      capabilities: optionalComponentsOf(config.installConfig),
      location: placement.location,
      tags: issuer ? placement.tags : {},
      issuer: issuer?.url,
      shared,
      machinesPrincipal:
        identity &&
        hcl`${keepsFormerMode} ? null : ${localValue(this, 'machines', identity.principalId)}`,
    };
    this.input = input;
    const live = new Observation(this, 'live', { read: azureReads.access, input });
    const parts = seenAccess
      .keyof()
      .options.map((part) => [part, repairedWhen(hcl`length(${live.seen(part)}) > 0`, 'in place')]);
    this.granted = new Step(this, 'roles', {
      step: azureSteps['grant-roles'],
      isObserved: true,
      input,
      triggers: {
        ...Object.fromEntries(parts),
        release: input.release,
        attempt: storage.attempt,
        // A new account is empty, and may not have answered the look at it.
        ...(documents && { container: hcl`${documents.container}[*].id` }),
      },
      dependsOn: [ignition, revocations, ...formerRoles],
      lifecycle: {
        precondition: issuer && [keepsItsMode(props)],
        // Terraform refuses a reference to a block without instances.
        replaceTriggeredBy: allScopes(shared).length > 0 ? [revocations.address] : undefined,
      },
    });
    if (config.installConfig.credentialsMode !== 'Manual') this.warnOfDeployersSecret(props);
  }

  private warnOfDeployersSecret({ credentials, installation }: ClusterAccessProps): void {
    const hasOwn = hcl`can(${recordIn(installation.storage.container)}.principal)`;
    new PlanWarning(this, 'secret', {
      isFine: hcl`${credentials.keepsFormerMode} ? ${hasOwn} : true`,
      message: `This cluster holds its deployer's client secret, so its administrators can do all that the deployer can. Give it a principal of its own: set OPENSHIFT_AZURE_CLIENT_ID and OPENSHIFT_AZURE_CLIENT_SECRET, and run the command rotate ${TerraformStack.of(this).node.id} --client-secret.`,
    });
  }
}
