name: Skills
on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
  pull_request_review:
    types: [submitted, dismissed]
  issue_comment:
    types: [created]
  merge_group:
permissions:
  contents: read
  pull-requests: write
  actions: write # re-runs the check after an approval
concurrency:
  group: skillvet-${{ github.event.pull_request.number || github.run_id }}
jobs:
  skills:
    name: ${{ github.event_name == 'issue_comment' && 'approval' || 'skills' }}
    if: github.event_name != 'issue_comment' || contains(github.event.comment.body, '/skillvet')
    runs-on: ubuntu-latest
    steps:
      # Only to run this repository's own bundle. Other repositories need no checkout.
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./
        with:
          portability: error
