export function query(values) {
  return new URLSearchParams(Object.entries(values).filter(([, value]) => value || value === 0)).toString();
}

export function link(page, values = {}) {
  const search = query(values);
  return search ? `#${page}?${search}` : `#${page}`;
}

// Raises for any reply but a good one. The page also hears of a sign-in that has ended.
export async function request(path, { method, body, signal } = {}) {
  const response = await fetch(`/console/api/${path}`, {
    method: method ?? (body ? "POST" : "GET"),
    headers: { "x-hallucibot-console": "1", "content-type": "application/json" },
    body: body && JSON.stringify(body),
    signal,
  }).catch((error) => {
    throw signal?.aborted ? error : new Error("The gateway cannot be reached. Check that it is running, and try again.");
  });
  if (response.ok) return response;
  const found = await response.json().catch(() => null);
  const message = found?.error?.message ?? `The gateway answered HTTP ${response.status}.`;
  if (response.status === 401 && !(path === "session" && body)) dispatchEvent(new CustomEvent("signedout", { detail: message }));
  throw Object.assign(new Error(message), { status: response.status });
}

export const api = async (path, options) => (await request(path, options)).json();
