import { findSuspiciousCommands, type SuspiciousCommand } from '../shell/suspicious/index.ts';
import { findVariables, type Placeholder } from './arguments.ts';
import { findHiddenText, type HiddenText } from './hidden-text.ts';
import { type FileMention, listBundledPaths, listFileLinks, listVariablePaths } from './markdown/file-mentions.ts';
import { type Outline, parseOutline } from './markdown/outline.ts';

/**
 * The constructs of one text that rules read. Each entry is computed on first use, at most once, and has offsets into
 * `text`. Separate searches are faster than one combined pattern, in which V8 cannot skip ahead to a literal.
 */
export class BodyIndex {
  readonly text: string;
  readonly #bodyStart: number;
  #variables: Placeholder[] | undefined;
  #links: FileMention[] | undefined;
  #bundledPaths: FileMention[] | undefined;
  #variablePaths: FileMention[] | undefined;
  #hiddenText: HiddenText[] | undefined;
  #suspiciousCommands: SuspiciousCommand[] | undefined;
  #outline: Outline | undefined;

  constructor(text: string, bodyStart = 0) {
    this.text = text;
    this.#bodyStart = bodyStart;
  }

  /** The `$N`, `$ARGUMENTS` and `$CLAUDE_…` variables in the body. */
  get variables(): readonly Placeholder[] {
    return (this.#variables ??= findVariables(this.text, this.#bodyStart));
  }

  /** The Markdown links to files in the body, including those in code. */
  get links(): readonly FileMention[] {
    return (this.#links ??= listFileLinks(this.text, this.#bodyStart));
  }

  /** Paths such as `references/rules.md` in the code spans of the body. */
  get bundledPaths(): readonly FileMention[] {
    return (this.#bundledPaths ??= listBundledPaths(this.text, this.#bodyStart));
  }

  /** Paths that start with a directory variable, in the body or the frontmatter. */
  get variablePaths(): readonly FileMention[] {
    return (this.#variablePaths ??= listVariablePaths(this.text));
  }

  /** Invisible characters in the body or the frontmatter. */
  get hiddenText(): readonly HiddenText[] {
    return (this.#hiddenText ??= findHiddenText(this.text));
  }

  /** Commands that decode or download code and run it, in the body or the frontmatter. */
  get suspiciousCommands(): readonly SuspiciousCommand[] {
    return (this.#suspiciousCommands ??= findSuspiciousCommands(this.text));
  }

  /** The code blocks, comments and headings of the body. */
  get outline(): Outline {
    return (this.#outline ??= parseOutline(this.text, this.#bodyStart));
  }
}
