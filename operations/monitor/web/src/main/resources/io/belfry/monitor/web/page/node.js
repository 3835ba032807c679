// The way to the member that served this page.

/** Gives the answer's text, or throws an error whose message is for the operator. */
export async function ask(path, patienceMillis, options = {}) {
  // Built without the login that the page's own address may hold, which fetch refuses.
  const url = new URL(path, location.origin + location.pathname);
  let response;
  let text;
  try {
    response = await fetch(url, { ...options, cache: 'no-store', signal: timeout(patienceMillis) });
    text = await response.text();
  } catch (error) {
    throw new Error(error.name === 'TypeError' ? 'It cannot be reached.' : 'It does not answer.');
  }
  if (response.ok) {
    return text;
  }
  const isJson = response.headers.get('Content-Type')?.startsWith('application/json');
  throw new Error(isJson ? JSON.parse(text).error : `It answers with status ${response.status}.`);
}

/** In two halves. If the page itself stands still, as under a dialog, that uses up only one, and the answer is read in the other. */
function timeout(millis) {
  const controller = new AbortController();
  setTimeout(() => setTimeout(() => controller.abort(), millis / 2), millis / 2);
  return controller.signal;
}

/** Runs a task again and again, never two at once and never more often than asked. */
export async function repeat(everyMillis, task) {
  for (;;) {
    await Promise.all([task(), new Promise(resolve => setTimeout(resolve, everyMillis))]);
  }
}
