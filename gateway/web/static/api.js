// Requests to the gateway that this script was loaded from.

const GATEWAY = new URL("..", import.meta.url);

/** A failure whose message is fit to show. */
export class Problem extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export async function request(path, { token, query = {}, headers = {}, ...options } = {}) {
  const url = new URL(path, GATEWAY);
  for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
  if (token && !/^[ -~]+$/.test(token)) throw new Problem("unauthorized", "That is not a key.");
  if (token) headers.Authorization = `Bearer ${token}`;
  let response;
  try {
    response = await fetch(url, { headers, signal: AbortSignal.timeout(20000), ...options });
  } catch {
    throw new Problem("unreachable", "The gateway cannot be reached. Check your connection and try again.");
  }
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new Problem(error?.code ?? "failed", error?.message ?? `The gateway answered ${response.status}.`);
}
