name: skillvet - Claude Code skill and permission review
description: Reviews Claude Code skills and agent settings in pull requests for validity, portability, new permissions and token cost.
branding:
  icon: shield
  color: orange

# `portability` and `fail-on` have no default here, where one would override the config file.
inputs:
  github-token:
    description: 'The token that reads the repository and comments. It needs `contents: read` and `pull-requests: write`, and `actions: write` to re-run an approved check.'
    default: ${{ github.token }}
  members-token:
    description: A token that can read the organisation's members. Needed only if `approvals.by` names a team.
  config:
    description: The path of the config file in the repository. The default, `.github/skillvet.yml`, is optional; any other must exist.
  policy:
    description: An organisation's policy, as YAML in the config file's format. The repository's config can add to it, but not weaken it.
  portability:
    description: 'The severity of the portability rules: `off`, `warn` or `error`. Overrides the config file.'
  fail-on:
    description: 'The minimum severity of a new finding that fails the check: `error`, `warning` or `never`. Overrides the config file.'
  scope:
    description: '`changed` checks what the change introduces; `all` audits every skill and file.'
    default: changed
  comment:
    description: Whether to post the review and the summary comment, `true` or `false`.
    default: 'true'
  sarif-file:
    description: Where to write the findings as SARIF 2.1.0.
  report-file:
    description: Where to write the JSON report.

outputs:
  verdict:
    description: '`pass` or `fail`.'
  errors:
    description: The number of new errors.
  warnings:
    description: The number of new warnings.
  skills:
    description: The number of changed skills, or of all skills in an audit.
  files:
    description: The same for the other reviewed files, such as settings, agents and plugins.
  permissions-widened:
    description: '`true` if the change lets an agent do more without asking, otherwise `false`.'
  listing-tokens-delta:
    description: The estimated change in the tokens that are paid in every conversation.
  body-tokens-delta:
    description: The estimated change in the tokens that are paid on use, summed over the skills.

runs:
  using: node24
  main: dist/action/index.js
