import createClient from "openapi-fetch";
import type { ErrorModel, paths } from "./schema";

export const client = createClient<paths>();

export class ApiError extends Error {
  readonly status: number;
  /** The rejected parameter values, such as "query.whatif[1]". */
  readonly locations: string[];

  constructor(response: Response, problem: ErrorModel | undefined) {
    super(problem?.detail ?? `The server returned ${response.status} ${response.statusText}.`);
    this.status = response.status;
    this.locations = problem?.errors?.flatMap(({ location }) => location ?? []) ?? [];
  }
}

export const needsSignIn = (error: Error | null) => error instanceof ApiError && error.status === 401;

/** Reports whether the server rejected the request's parameters, so that a retry would fail too. */
export const isRejectedRequest = (error: Error): error is ApiError =>
  error instanceof ApiError && [400, 404, 422].includes(error.status);

/** Returns the response body, or throws an ApiError with the server's problem detail. */
export async function unwrapResponse<T>(
  request: Promise<{ data?: T; error?: ErrorModel; response: Response }>,
): Promise<T> {
  const { data, error, response } = await request;
  if (!response.ok) throw new ApiError(response, error);
  return data as T;
}
