import { isStorageAddon } from '../../config/ibm-roks/addons';
import { defineSteps } from '../core/step-descriptor';
import { evictedPods, removedWorkers, replacedWorkers, uninstalledAddons } from './step-effects';
import * as inputs from './step-inputs';

export const ibmSteps = defineSteps('ibm', {
  'attach-security-group': { input: inputs.securityGroupInput },
  'attach-tags': { input: inputs.attachTagsInput },
  'check-network': { input: inputs.poolsInput, hidesInput: true },
  'check-storage-choice': { input: inputs.storageChoiceInput, when: 'destroy' },
  'check-upgrade': { input: inputs.checkUpgradeInput, hidesInput: true },
  'configure-autoscaler': { input: inputs.autoscalerInput },
  'detach-security-group': { input: inputs.detachGroupInput, when: 'destroy' },
  'detach-tag': { input: inputs.detachTagInput, when: 'destroy' },
  'enable-kms': { input: inputs.enableKmsInput },
  'give-name': { input: inputs.giveNameInput, hidesInput: true },
  'grant-authorization': { input: inputs.grantInput },
  'release-autoscaler': { input: inputs.clusterTarget, hidesInput: true, when: 'destroy' },
  'remove-gateways': { input: inputs.vpcTarget, when: 'destroy' },
  'replace-workers': {
    input: inputs.replaceWorkersInput,
    hidesInput: true,
    disrupts: replacedWorkers,
  },
  'restart-autoscaler': { input: inputs.clusterTarget, hidesInput: true },
  'revoke-authorization': {
    input: inputs.revokeInput,
    when: 'destroy',
    destroys: () => 'a key authorization, unless a cluster still uses it',
  },
  'set-labels': { input: inputs.setLabelsInput, hidesInput: true },
  'set-outbound-protection': { input: inputs.outboundProtectionInput, hidesInput: true },
  'set-taints': { input: inputs.setTaintsInput, hidesInput: true, disrupts: evictedPods },
  'settle-addons': { input: inputs.settleAddonsInput, destroys: uninstalledAddons },
  'settle-pools': { input: inputs.settlePoolsInput, disrupts: removedWorkers, judgesEdits: true },
  'switch-console': { input: inputs.consoleInput, hidesInput: true },
  'uninstall-addon': {
    input: inputs.uninstallAddonInput,
    when: 'destroy',
    // Any other add-on has a resource, which `review` lists.
    destroys: ({ name }) =>
      isStorageAddon(name) ? `uninstalls ${name}, with the storage that it provides` : undefined,
  },
});
