/** An HTTP error response of the mock server. */
export class MockHttpError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export function throwHttpError(status, message) {
  throw new MockHttpError(status, message);
}

export const ACCESS_DENIED_MESSAGE = 'Resource not accessible by integration';
