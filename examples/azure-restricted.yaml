# yaml-language-server: $schema=../schema/cluster.schema.json
# A site without internet access: a proxy with its own authority, and copies of the images,
# the installer and the VHD. `installer: { path: … }` names a local binary instead.
kind: azure-upi
openshiftVersion: 4.20.2
installer:
  mirror: https://downloads.example.com/openshift-v4
vhdUrl: https://exampleimages.blob.core.windows.net/rhcos/rhcos-4.20-azure.x86_64.vhd
installConfig:
  baseDomain: example.com
  metadata: { name: closed }
  publish: Internal
  proxy:
    httpProxy: http://proxy.example.com:3128
    httpsProxy: http://proxy.example.com:3128
    noProxy: .example.com,10.0.0.0/16
  imageDigestSources:
    - source: quay.io/openshift-release-dev/ocp-release
      mirrors: [registry.example.com/openshift/release-images]
    - source: quay.io/openshift-release-dev/ocp-v4.0-art-dev
      mirrors: [registry.example.com/openshift/release]
  additionalTrustBundle: |
    -----BEGIN CERTIFICATE-----
    MIIBijCCAS+gAwIBAgIUJimsBPyeQXYSFm2oyXTUq7iOhB0wCgYIKoZIzj0EAwIw
    GjEYMBYGA1UEAwwPRXhhbXBsZSBzaXRlIENBMB4XDTI3MDEwMTAwMDE1NloXDTM2
    MTIyOTAwMDE1NlowGjEYMBYGA1UEAwwPRXhhbXBsZSBzaXRlIENBMFkwEwYHKoZI
    zj0CAQYIKoZIzj0DAQcDQgAEzGMN5DNWwC8hAlzwv9Tb7yx/Ho9troSn1VQAnq12
    qmos+CxSIESoUIzOh9IhG/vloxX+VvxJyCz/hTQcQ+VOkKNTMFEwHQYDVR0OBBYE
    FPlcp5hK4K+zYOoZh42ywHWdiTmXMB8GA1UdIwQYMBaAFPlcp5hK4K+zYOoZh42y
    wHWdiTmXMA8GA1UdEwEB/wQFMAMBAf8wCgYIKoZIzj0EAwIDSQAwRgIhAPQ1lq/H
    2phiAPd2QPnwM1ne2bH6qZNZqoX1idcx6jWHAiEA/V5ISCTbFJNUmw+HEJFxeq4u
    UoExbkIYHzoZslGtoR4=
    -----END CERTIFICATE-----
  platform:
    azure:
      region: centralus
      networkResourceGroupName: network-rg
      virtualNetwork: shared-vnet
      controlPlaneSubnet: cp-subnet
      computeSubnet: app-subnet
      outboundType: UserDefinedRouting
