export type DeviceStatus = 'pending' | 'approved' | 'denied';

declare module '../database/database.ts' {
  interface Tables {
    tokens: {
      id: string;
      hash: string;
      prefix: string;
      name: string;
      userId: string;
      createdAt: string;
      lastUsedAt: string | null;
      expiresAt: string | null;
      /** The `User-Agent` of the Skillmoat that last fetched the team's policy with it. */
      policyClient?: string | null;
    };
    deviceLogins: {
      hash: string;
      userCode: string;
      name: string;
      address: string;
      status: DeviceStatus;
      userId: string | null;
      createdAt: string;
      expiresAt: string;
    };
  }
}
