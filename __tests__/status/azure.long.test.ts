import { addHub, addSharedNetwork, Cluster, quick, subscription } from '../azure/cluster';
import { REFUSED, REPAIRED } from '../azure/drifts';
import { Workers } from '../azure/running-pools';
import { startOpenShift } from '../support/openshift';
import { describeWithTools, hasShared } from '../support/tools';

(hasShared ? describeWithTools : describe.skip)('the status of an Azure cluster', () => {
  let stop = async (): Promise<unknown> => undefined;
  afterAll(() => stop());

  test('names each change by hand, and writes nothing', async () => {
    const azure = await subscription();
    addSharedNetwork(azure);
    const file = quick('existing-network');
    file.installConfig.platform.azure.userTags = { team: 'platform' };
    const cluster = new Cluster(azure, {
      ...file,
      infraID: 'guest-x7k2p',
      internalApiAddress: '10.0.0.200',
      privateDnsLinks: [addHub(azure)],
      tags: { kept: 'a' },
    });
    await cluster.deploy();
    const status = async () => {
      const writes = azure.writes().length;
      const { code, stdout } = await cluster.project.command('status');
      expect(azure.writes().slice(writes)).toEqual([]);
      return `${stdout}exit ${code}`;
    };

    // Without its API, half of the cluster goes unseen.
    expect(await status()).toMatch(/error\n.*Only what Azure reports was compared.*exit 1$/s);

    const openshift = await startOpenShift(azure);
    stop = () => openshift.stop();
    await openshift.settle(5);
    expect(await status()).toMatchInlineSnapshot(`
     "Cluster    Kind       Region     Version  Updates  Support ends  Workers  Health  File
     azure-upi  azure-upi  centralus  4.21.0   none     -             3/3      normal  equal

     Clusters: 1 (equal: 1)
     exit 0"
    `);

    await openshift.admin.patch(new Workers(openshift).set('worker-1'), { spec: { replicas: 2 } });
    await openshift.settle(5);
    for (const { drift } of Object.values(REPAIRED)) drift(cluster);
    expect(await status()).toMatchInlineSnapshot(`
     "Cluster    Kind       Region     Version  Updates  Support ends  Workers  Health           File
     azure-upi  azure-upi  centralus  4.21.0   none     -             4/4      masters stopped  differs

     azure-upi
       installConfig.compute[worker].replicas: 3 in the file, 4 in the cloud
       tags.kept (guest-x7k2p-internal): a in the file, by hand in the cloud
       installConfig.platform.azure.userTags.team (guest-x7k2p-master-0): platform in the file, unset in the cloud
       installConfig.controlPlane (guest-x7k2p-master-0): running in the file, stopped in the cloud
       installConfig.controlPlane (guest-x7k2p-master-1): running in the file, stopped in the cloud
       installConfig.controlPlane (guest-x7k2p-master-2): running in the file, stopped in the cloud
       installConfig.baseDomain (dns/public_v4): present in the file, missing in the cloud
       installConfig.platform.azure.outboundType (public/outbound_v4): present in the file, missing in the cloud
       installConfig.publish (network/api.access): Allow in the file, Deny in the cloud
       installConfig.baseDomain (dns/api_int_v4.records): ["10.0.0.200"] in the file, ["10.9.9.9"] in the cloud
       privateDnsLinks (dns/link_hub-36456ccf): present in the file, missing in the cloud
       installConfig.networking: {"networkType":"OVNKubernetes","machineNetwork":[{"cidr":"10.0.0.0/16"}],"serviceNetwork":["172.30.0.0/16"]} in the file
         A deploy would run the step azure/attach-security-group.

     Clusters: 1 (differs: 1)
     exit 2"
    `);

    for (const { drift } of Object.values(REFUSED)) drift(cluster);
    cluster.edit((next) => (next.openshiftVersion = '4.20.2'));
    expect(await status()).toMatchInlineSnapshot(`
     "Cluster    Kind       Region     Version  Updates  Support ends  Workers  Health           File
     azure-upi  azure-upi  centralus  4.21.0   none     -             4/4      masters stopped  refused

     azure-upi
       installConfig.compute[worker].replicas: 3 in the file, 4 in the cloud
       installConfig.controlPlane.platform.azure.type: Standard_D8as_v5 in the file, Standard_D16as_v5 in the cloud
         Refused: installConfig.controlPlane.platform.azure.type is Standard_D8as_v5 by the file, but master-0 has Standard_D16as_v5. Resize the masters in Azure one at a time, and write what they then have into the file: a plan passes once all three agree with it. See docs/azure-upi-changes.md.
       installConfig.controlPlane.platform.azure.osDisk.diskSizeGB: 1024 in the file, 2048 in the cloud
         Refused: installConfig.controlPlane.platform.azure.osDisk.diskSizeGB is 1024 by the file, but master-0 has 2048. Resize the masters in Azure one at a time, and write what they then have into the file: a plan passes once all three agree with it. See docs/azure-upi-changes.md.
       internalApiAddress: 10.0.0.200 in the file, 10.0.0.201 in the cloud
         Refused: internalApiAddress is 10.0.0.200 by the file, but the internal load balancer has 10.0.0.201. Write the address that the load balancer has into the file, or give it back its own in Azure. For another, destroy the cluster and deploy again.
       tags.kept (guest-x7k2p-internal): a in the file, by hand in the cloud
       installConfig.platform.azure.userTags.team (guest-x7k2p-master-0): platform in the file, unset in the cloud
       installConfig.controlPlane (guest-x7k2p-master-0): running in the file, stopped in the cloud
       installConfig.controlPlane (guest-x7k2p-master-1): running in the file, stopped in the cloud
       installConfig.controlPlane (guest-x7k2p-master-2): running in the file, stopped in the cloud
       openshiftVersion: 4.20.2 in the file, 4.21.0 in the cloud
         Refused: openshiftVersion cannot change from "4.21.0" to "4.20.2". It was used to install. Restore it, and change it in the cluster: oc adm upgrade --to <version>
       installConfig.baseDomain (dns/public_v4): present in the file, missing in the cloud
       installConfig.platform.azure.outboundType (public/outbound_v4): present in the file, missing in the cloud
       installConfig.publish (network/api.access): Allow in the file, Deny in the cloud
       installConfig.baseDomain (dns/api_int_v4.records): ["10.0.0.201"] in the file, ["10.9.9.9"] in the cloud
       installConfig.baseDomain (dns/api_v4.records): ["10.0.0.201"] in the file, ["10.0.0.200"] in the cloud
       privateDnsLinks (dns/link_hub-36456ccf): present in the file, missing in the cloud
       image/definition: present in the file, missing in the cloud
       image/gallery: present in the file, missing in the cloud
       image/version: present in the file, missing in the cloud
       image/vhd: present in the file, missing in the cloud
       image/copy
         A deploy would run the step azure/copy-vhd.
       installConfig.networking: {"networkType":"OVNKubernetes","machineNetwork":[{"cidr":"10.0.0.0/16"}],"serviceNetwork":["172.30.0.0/16"]} in the file
         A deploy would run the step azure/attach-security-group.
       A refused plan stops early, so more may differ.

     Clusters: 1 (refused: 1)
     exit 2"
    `);

    cluster.edit();
    cluster.project.env.ARM_CLIENT_SECRET = 'a-secret-that-has-expired';
    expect(await status()).toMatchInlineSnapshot(`
     "Cluster    Kind       Region     Version  Updates  Support ends  Workers  Health  File
     azure-upi  azure-upi  centralus  -        -        -             -        -       error

     azure-upi
       Cannot sign in to Azure at https://login.microsoftonline.com: invalid_client: Error(s): Not Available - Timestamp: Not Available - Description: AADSTS7000215: Invalid client secret provided. - Correlation ID: Not Available - Trace ID: Not Available
         Set ARM_TENANT_ID and ARM_CLIENT_ID with ARM_CLIENT_SECRET, a certificate or ARM_USE_OIDC; or set ARM_USE_MSI; or run \`az login\`.
       building account: could not acquire access token to parse claims: clientCredentialsToken: received HTTP status 401 with response: {"error":"invalid_client","error_description":"AADSTS7000215: Invalid client secret provided."}

     Clusters: 1 (error: 1)
     exit 1"
    `);
  });
});
