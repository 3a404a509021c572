/** A request the real API would refuse. */
export class Rejection extends Error {
  readonly status: number;

  constructor(message: string, status = 400) {
    super(message);
    this.status = status;
  }
}

export function reject(message: string, status?: number): never {
  throw new Rejection(message, status);
}
