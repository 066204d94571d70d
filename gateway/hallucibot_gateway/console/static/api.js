export function query(values) {
  return new URLSearchParams([...new URLSearchParams(values)].filter(([, value]) => value)).toString();
}

export const link = (page, values) => `#${page}?${query(values)}`;

export async function api(path, { method, body, signal } = {}) {
  const response = await fetch(`/console/api/${path}`, {
    method: method ?? (body ? "POST" : "GET"),
    headers: { "x-hallucibot-console": "1", "content-type": "application/json" },
    body: body && JSON.stringify(body),
    signal,
  });
  const found = await response.json().catch(() => null);
  if (response.ok && found) return found;
  const message = found?.error?.message ?? `The gateway answered HTTP ${response.status}.`;
  throw Object.assign(new Error(message), { status: response.status });
}
