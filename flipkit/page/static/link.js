// The way to flipkit: a request to `flipkit play`. A site has its own form of this file.

// `body` is JSON. It gives the answer, or { error } with the reason for a refusal.
export async function send(action, body, signal) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body, signal };
  const response = await fetch(`api/${action}`, request).catch(() => {
    throw new Error(
      `flipkit is not answering. Your game is kept: run flipkit play --port ${location.port}, and try again.`,
    );
  });
  return response
    .json()
    .catch(() => ({ error: `there was no answer (error ${response.status}); reload the page, and try again` }));
}
