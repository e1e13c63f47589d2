/** The oldest release whose S3 backend can lock without DynamoDB. */
export const OLDEST_TERRAFORM = '1.10';
