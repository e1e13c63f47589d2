import type { IbmRoksConfig } from '../../../../config/ibm-roks';
import {
  compareVersions,
  parseVersion,
  type MinorVersion,
} from '../../../../config/ibm-roks/version';
import type { AddonInfo, ClusterInfo } from '../cluster-api';
import { json } from '../../../support/request';
import type { IbmSession } from '../session';
import { forEach, problem, type Finding } from '../../../doctor/check';
import { unlessKnown } from './account';

export async function versionFindings(
  session: IbmSession,
  { openshiftVersion }: IbmRoksConfig,
  existing: ClusterInfo | undefined,
): Promise<Finding[]> {
  const wanted = parseVersion(openshiftVersion);
  // A cluster may go on running a version that is no longer offered.
  if (!wanted || existing?.masterKubeVersion.startsWith(`${openshiftVersion}.`)) return [];
  const { openshift } = await json<{ openshift: MinorVersion[] }>(
    session.call('containers', '/v1/versions'),
  );
  if (openshift.some((offered) => compareVersions(offered, wanted) === 0)) return [];
  const offered = openshift
    .toSorted(compareVersions)
    .map(({ major, minor }) => `${major}.${minor}`);
  return [
    problem(
      `IBM Cloud does not offer OpenShift ${openshiftVersion}.`,
      `Use one of: ${offered.join(', ')}.`,
    ),
  ];
}

export function flavorFindings(
  session: IbmSession,
  { workerPools }: IbmRoksConfig,
): Promise<Finding[]> {
  const zones = workerPools.flatMap(({ subnets }) => subnets.map(({ zone }) => zone));
  return forEach(new Set(zones), async (zone) => {
    const query = { provider: 'vpc-gen2', zone };
    const offered = await json<{ name: string }[]>(
      session.call('containers', '/v2/getFlavors', { query }),
    );
    return workerPools
      .filter(({ subnets }) => subnets.some((subnet) => subnet.zone === zone))
      .filter(({ flavor }) => !offered.some(({ name }) => name === flavor))
      .map(({ name, flavor }) =>
        problem(
          `${zone} does not offer ${flavor}, the flavor of the pool ${name}.`,
          `Choose one from: ibmcloud oc flavors --provider vpc-gen2 --zone ${zone}`,
        ),
      );
  });
}

export async function addonFindings(
  session: IbmSession,
  { addons }: IbmRoksConfig,
): Promise<Finding[]> {
  if (addons.length === 0) return [];
  const offered = await json<AddonInfo[]>(session.call('containers', '/v1/addons'));
  const names = [...new Set(offered.map(({ name }) => name))];
  return addons.flatMap(({ name, version }) => {
    const versions = offered.filter((addon) => addon.name === name).map((addon) => addon.version);
    if (versions.length === 0) return unlessKnown(name, names, `There is no add-on ${name}.`);
    if (!version || versions.includes(version)) return [];
    return [
      problem(
        `The add-on ${name} has no version ${version}.`,
        `Use one of: ${versions.join(', ')}.`,
      ),
    ];
  });
}
