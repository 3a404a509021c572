/** A request the real API would refuse. */
export class Rejection extends Error {
  readonly status: number;
  readonly errorCode: string | undefined;

  constructor(message: string, status = 400, errorCode?: string) {
    super(message);
    this.status = status;
    this.errorCode = errorCode;
  }
}

export function reject(message: string, status?: number): never {
  throw new Rejection(message, status);
}
