// Compares hook matchers. A matcher is untrusted text, so it is never compiled as a regular expression.

const MATCHES_ALL = /^(?:\.?\*|\^\.\*\$?)?$/;
const NAME_LIST = /^[\w-]+(?: *[|,] *[\w-]+)*$/;
const NESTED_SYNTAX = /[()[\]\\]/;

/** Returns the top-level alternatives of `matcher`, or `matcher` itself if it has groups, classes or escapes. */
function splitAlternatives(matcher: string): string[] {
  if (NAME_LIST.test(matcher)) return matcher.split(/ *[|,] */);
  return NESTED_SYNTAX.test(matcher) ? [matcher] : matcher.split('|');
}

/** Removes the anchors and the group from a matcher such as `^(Edit|Write)$`, which equals the list of its names. */
const unwrapNameList = (matcher: string): string => /^\^\((?:\?:)?([\w|]+)\)\$$/.exec(matcher)?.[1] ?? matcher;

/** Whether `outerMatcher` is certain to match every name that `matcher` matches. */
export function coversMatcher(outerMatcher: string, matcher: string): boolean {
  if (MATCHES_ALL.test(outerMatcher)) return true;
  if (MATCHES_ALL.test(matcher)) return false;
  const outerAlternatives = splitAlternatives(unwrapNameList(outerMatcher));
  return splitAlternatives(unwrapNameList(matcher)).every((alternative) => outerAlternatives.includes(alternative));
}

/** Whether `matcher` may match the tool `name`. True for a regular expression that is not a name or a prefix. */
export const mayMatchTool = (matcher: string, name: string): boolean =>
  NAME_LIST.test(matcher)
    ? splitAlternatives(matcher).includes(name)
    : splitAlternatives(unwrapNameList(matcher)).some((alternative) =>
        name.includes(/^\^?([\w-]+)(?:\.\*[\w.*-]*|\$)?$/.exec(alternative)?.[1] ?? ''),
      );
