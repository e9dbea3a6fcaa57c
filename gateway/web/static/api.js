// Requests to the gateway that this script was loaded from.

const GATEWAY = new URL("..", import.meta.url);

const NO_ANSWER = "The gateway cannot be reached. It may have stopped, or be restarting.";
const OFFLINE = "This device is offline.";
const ON_THIS_MACHINE = /^(localhost|127\.[\d.]+|\[::1\])$/.test(GATEWAY.hostname);

/** A failure whose message is fit to show. */
export class Problem extends Error {
  constructor(code, message) {
    super(message);
    this.code = code;
  }

  /** Whether the same request may succeed in a moment. */
  get passing() {
    return ["unreachable", "unavailable", "draining", "overloaded", "full", "failed"].includes(this.code);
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
    throw new Problem("unreachable", navigator.onLine || ON_THIS_MACHINE ? NO_ANSWER : OFFLINE);
  }
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  // Only a proxy gives these with no reason.
  if (!error && [502, 503, 504].includes(response.status)) throw new Problem("unreachable", NO_ANSWER);
  throw new Problem(error?.code ?? "failed", error?.message ?? `The gateway answered ${response.status}.`);
}

export async function requestJson(path, options) {
  const response = await request(path, options);
  return response.json().catch(() => Promise.reject(new Problem("failed", "The gateway's answer broke off.")));
}

/** How long to wait before another attempt, in milliseconds. */
export const backOff = (attempts) => Math.min(500 * 1.5 ** attempts, 5000);
