# Publishing the release v2.x.y moves the tag v2 to it, once its tests pass. A pre-release moves nothing.
name: Release
on:
  release:
    types: [released]
permissions: {}
concurrency: release
env:
  TAG: ${{ github.event.release.tag_name }}
jobs:
  verify:
    name: Verify the release
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 26
          package-manager-cache: false
      - name: Check that the tag is the package's version, and the newest of its major version
        run: |
          version="v$(jq -r .version package.json)"
          newest=$(git tag --list "${TAG%%.*}.*" --sort=version:refname | grep -v -- - | tail -n 1)
          if [ "$TAG" != "$version" ] || [ "$TAG" != "$newest" ]; then
            echo "::error::The tag is $TAG, but package.json has $version and the newest tag is $newest."
            exit 1
          fi
      - run: bash .ci/run

  # A job of its own, so that no dependency's code runs with a token that can write.
  move-tag:
    name: Move the major tag
    needs: verify
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write # to move the tag
    steps:
      - name: Move or create the tag
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git="repos/$GITHUB_REPOSITORY/git"
          major="tags/${TAG%%.*}"
          if gh api --silent "$git/ref/$major"; then
            gh api --silent --method PATCH "$git/refs/$major" -f sha="$GITHUB_SHA" -F force=true
          else
            gh api --silent --method POST "$git/refs" -f sha="$GITHUB_SHA" -f ref="refs/$major"
          fi
