# Judges each pull request by trunk's rules. Make both jobs required checks.
name: assize
on:
  pull_request:
  pull_request_review: # an approval may open the gate
  merge_group: # a merge queue waits for the same checks
permissions:
  contents: read
  pull-requests: read
env:
  # Set this repository variable to a command that puts bailiff on PATH.
  INSTALL: ${{ vars.BAILIFF_INSTALL }}
  HEAD: ${{ github.event.pull_request.head.sha || github.event.merge_group.head_sha }}
  TRUNK: ${{ github.event.merge_group.base_sha || format('origin/{0}', github.event.pull_request.base.ref) }}
  PULL: ${{ github.event.pull_request.number || github.event.merge_group.head_ref }}
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      # Trunk is checked out. The branch is only read, as data.
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.ref || github.event.merge_group.base_ref }}
          fetch-depth: 0
      - run: git fetch origin "$HEAD"
      - run: eval "${INSTALL:?set the repository variable BAILIFF_INSTALL}"
      - run: bailiff ledger gate --trunk "$TRUNK" --pull "$PULL" "$HEAD"
        env:
          GH_TOKEN: ${{ github.token }}
  pins:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: {fetch-depth: 0, persist-credentials: false}
      - run: eval "${INSTALL:?set the repository variable BAILIFF_INSTALL}"
      # Install here whatever your checks need.
      - run: bailiff pins --trunk "$TRUNK"
