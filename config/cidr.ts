import { IPv4, IPv6 } from 'ipaddr.js';
import { z } from 'zod';

/** The library's own tries IPv6 first, and throwing for each IPv4 range is slow. */
function parseCIDR(range: string): [IPv4 | IPv6, number] {
  return (isIpv6(range) ? IPv6 : IPv4).parseCIDR(range);
}

function isNetworkAddress(text: string): boolean {
  const isV4 = IPv4.isValidCIDRFourPartDecimal(text);
  if (!isV4 && !IPv6.isValidCIDR(text)) return false;
  const network = (isV4 ? IPv4 : IPv6).networkAddressFromCIDR(text);
  return network.toString() === parseCIDR(text)[0].toString();
}

const REMEDY = 'Give a range by its first address and prefix length, such as 10.0.0.0/16.';

/** An IPv4 or IPv6 range. */
export const cidr = z.string().refine(isNetworkAddress, REMEDY);
export const ipv4Cidr = z
  .string()
  .refine((text) => !isIpv6(text) && isNetworkAddress(text), REMEDY);

export function isIpv6(range: string): boolean {
  return range.includes(':');
}

export function prefixLength(range: string): number {
  return parseCIDR(range)[1];
}

export function contains(outer: string, inner: string): boolean {
  const [address, length] = parseCIDR(inner);
  const [outerAddress, outerLength] = parseCIDR(outer);
  const sameFamily = isIpv6(outer) === isIpv6(inner);
  return sameFamily && length >= outerLength && address.match(outerAddress, outerLength);
}

export function overlaps(a: string, b: string): boolean {
  return contains(a, b) || contains(b, a);
}
