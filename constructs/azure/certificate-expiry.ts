import { DataTlsCertificate } from '@cdktf/provider-tls/lib/data-tls-certificate';
import { TlsProvider } from '@cdktf/provider-tls/lib/provider';
import { TerraformElement } from 'cdktf';
import type { Construct } from 'constructs';
import { hcl, quoted } from '../core/expression';
import { requireProvider } from '../core/providers';

const NOTICE_DAYS = 30;

/** Makes each plan warn of trusted certificates that have expired or soon will. */
export class CertificateExpiry extends TerraformElement {
  private readonly read: DataTlsCertificate[];

  /** @param certificates one in each item: the provider reads only the first of a bundle */
  constructor(scope: Construct, id: string, certificates: readonly string[]) {
    super(scope, id);
    requireProvider(this, 'tls', '~> 4.1', TlsProvider);
    this.read = certificates.map(
      (content, at) => new DataTlsCertificate(this, `${at}`, { content }),
    );
  }

  override toTerraform(): object {
    const limit = hcl`timeadd(plantimestamp(), ${quoted(`${NOTICE_DAYS * 24}h`)})`;
    const assert = this.read.map((source) => {
      const certificate = hcl`${source}.certificates[0]`;
      const end = hcl`${certificate}.not_after`;
      return {
        condition: hcl`timecmp(${end}, ${limit}) > 0`,
        error_message: `The certificate ${hcl`${certificate}.subject`} in additionalTrustBundle is valid only until ${end}. Add its successor there and deploy, which may reboot the nodes. Take it out once nothing presents it.`,
      };
    });
    // Unlike a precondition, a check block only warns.
    return { check: { [this.friendlyUniqueId]: { assert } } };
  }
}
