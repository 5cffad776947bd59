// Calls the server. The token is kept for this tab only, and travels in a header.

export class Unauthorized extends Error {}

export async function call(method, path, { query = {}, body } = {}) {
  const url = new URL(`../v1/${path}`, location.href);
  for (const [name, value] of Object.entries(query)) {
    for (const one of [value].flat())
      if (one != null && one !== "") url.searchParams.append(name, one);
  }
  const token = sessionStorage.getItem("token");
  const response = await fetch(url, {
    method,
    headers: {
      "content-type": "application/json",
      ...(token && { authorization: `Bearer ${token}` }),
    },
    body: body instanceof Blob ? body : body && JSON.stringify(body),
  });
  if (response.status === 401) throw new Unauthorized();
  if (!response.ok) throw new Error((await response.json()).error.message);
  return response.headers.get("content-type")?.includes("json") ? response.json() : response.text();
}

export const get = (path, query) => call("GET", path, { query });
export const post = (path, body, query) => call("POST", path, { body, query });
export const patch = (path, body) => call("PATCH", path, { body });
export const memoryPath = (id) => `memories/${encodeURIComponent(id)}`;
