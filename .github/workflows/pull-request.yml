# Bailiff's own Action, on Bailiff's pull requests.
name: pull request
on: pull_request
permissions:
  contents: read
jobs:
  bailiff:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - uses: ./
        with:
          base: ${{ github.base_ref }}
