// Parses the output of a session: its events, its transcript and its requests to the model.

export const parseJsonLines = (text) =>
  text
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line));

export const extractTextBlocks = (content) =>
  typeof content === 'string'
    ? [content]
    : (content ?? []).flatMap((block) => block.text ?? extractTextBlocks(block.content));

/** Maps each skill name to its entry in `listings`. */
function parseListingEntries(listings) {
  const entries = {};
  for (const { names, content } of listings) {
    let remainingText = `\n${content}`;
    for (const [index, name] of names.entries()) {
      const end = index + 1 < names.length ? remainingText.indexOf(`\n- ${names[index + 1]}`, 1) : remainingText.length;
      entries[name] = remainingText.slice(1, end);
      remainingText = remainingText.slice(end);
    }
  }
  return entries;
}

/** Returns the verdict and the result text of each scripted tool call. */
function listCallOutcomes(calls, events) {
  const deniedIds = new Set(
    events.flatMap((event) => event.permission_denials ?? []).map((denial) => denial.tool_use_id),
  );
  const results = events.filter(({ type }) => type === 'user').flatMap(({ message }) => message.content);
  const getVerdict = (id, result) => {
    if (deniedIds.has(id)) return 'denied';
    if (!result) return 'not-reached';
    return result.is_error ? 'error' : 'allowed';
  };
  return calls.flatMap((call, index) => {
    const id = `toolu_${index}`;
    const result = results.find((block) => block.tool_use_id === id);
    return call ? { verdict: getVerdict(id, result), text: extractTextBlocks(result?.content).join('\n') } : [];
  });
}

export function readEvidence({ calls, events, transcript, allRequests }) {
  const attachments = transcript.flatMap(({ attachment }) => attachment ?? []);
  const requests = allRequests.filter(({ tools }) => tools?.length);
  const sent = requests.at(-1)?.messages.flatMap(({ content }) => extractTextBlocks(content)) ?? [];
  // The transcript delimits the listing and its entries. A listing counts only if its text was sent to the model.
  const listings = attachments.filter(
    ({ type, content }) => type === 'skill_listing' && sent.some((text) => text.includes(content.trim())),
  );
  return {
    init: events.find(({ subtype }) => subtype === 'init'),
    result: events.findLast(({ type }) => type === 'result'),
    transcript,
    attachments,
    allRequests,
    requests,
    sent,
    listings,
    entries: parseListingEntries(listings),
    outcomes: listCallOutcomes(calls, events),
    rules: attachments.find(({ type }) => type === 'command_permissions')?.allowedTools ?? null,
  };
}
