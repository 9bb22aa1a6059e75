// HTTP client for the server's API. A failed request throws an Error that has the server's error `code`.

export const createApiError = ({ message, ...fields }) => Object.assign(new Error(message), fields);
const TIMEOUT_MS = 120_000; // above the longest job, a first compilation. An upload has the server's own limit.

/** GET `path`, or POST `body` if it is given: a Blob unchanged, and any other value as JSON. */
export async function requestJson(path, body) {
  const options = body && { method: "POST", body: body instanceof Blob ? body : JSON.stringify(body) };
  const signal = body instanceof Blob ? null : AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(`api/${path}`, { ...options, signal }).catch(() => {
    throw createApiError({ code: "offline" });
  });
  const payload = await response.json().catch(() => {
    throw createApiError({ code: "server" });
  });
  if (!response.ok) throw createApiError(payload.error ?? { code: "not_found", message: path });
  return payload;
}

/** Metadata by game name: the seat count, the available agents and the names of the move kinds. */
export const GAMES = await requestJson("games");
