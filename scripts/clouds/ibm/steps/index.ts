/* eslint-disable @typescript-eslint/no-require-imports -- a run loads only its own step */
import { ibmSteps } from '../../../../constructs/ibm/steps';
import { stepTable } from '../../../support/step-table';

export const steps = stepTable(ibmSteps, {
  'attach-security-group': () =>
    require('./attach-security-group') as typeof import('./attach-security-group'),
  'attach-tags': () => require('./attach-tags') as typeof import('./attach-tags'),
  'check-network': () => require('./check-network') as typeof import('./check-network'),
  'check-storage-choice': () =>
    require('./check-storage-choice') as typeof import('./check-storage-choice'),
  'check-upgrade': () => require('./check-upgrade') as typeof import('./check-upgrade'),
  'configure-autoscaler': () =>
    require('./configure-autoscaler') as typeof import('./configure-autoscaler'),
  'detach-security-group': () =>
    require('./detach-security-group') as typeof import('./detach-security-group'),
  'detach-tag': () => require('./detach-tag') as typeof import('./detach-tag'),
  'enable-kms': () => require('./enable-kms') as typeof import('./enable-kms'),
  'give-name': () => require('./give-name') as typeof import('./give-name'),
  'grant-authorization': () =>
    require('./grant-authorization') as typeof import('./grant-authorization'),
  'release-autoscaler': () =>
    require('./release-autoscaler') as typeof import('./release-autoscaler'),
  'remove-gateways': () => require('./remove-gateways') as typeof import('./remove-gateways'),
  'replace-workers': () => require('./replace-workers') as typeof import('./replace-workers'),
  'restart-autoscaler': () =>
    require('./restart-autoscaler') as typeof import('./restart-autoscaler'),
  'revoke-authorization': () =>
    require('./revoke-authorization') as typeof import('./revoke-authorization'),
  'set-labels': () => require('./set-labels') as typeof import('./set-labels'),
  'set-outbound-protection': () =>
    require('./set-outbound-protection') as typeof import('./set-outbound-protection'),
  'set-taints': () => require('./set-taints') as typeof import('./set-taints'),
  'settle-addons': () => require('./settle-addons') as typeof import('./settle-addons'),
  'settle-pools': () => require('./settle-pools') as typeof import('./settle-pools'),
  'switch-console': () => require('./switch-console') as typeof import('./switch-console'),
  'uninstall-addon': () => require('./uninstall-addon') as typeof import('./uninstall-addon'),
});
