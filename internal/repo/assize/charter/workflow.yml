# Judges each pull request by trunk's rules. Make both jobs required checks.
name: assize
on: pull_request
permissions:
  contents: read
env:
  # Set this repository variable to a command that puts bailiff on PATH.
  INSTALL: ${{ vars.BAILIFF_INSTALL }}
  HEAD: ${{ github.event.pull_request.head.sha }}
  TRUNK: origin/${{ github.base_ref }}
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      # Trunk is checked out. The branch is only read, as data.
      - uses: actions/checkout@v4
        with: {ref: "${{ github.base_ref }}", fetch-depth: 0}
      - run: git fetch origin "$HEAD"
      - run: eval "${INSTALL:?set the repository variable BAILIFF_INSTALL}"
      - run: bailiff ledger gate --trunk "$TRUNK" "$HEAD"
  pins:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: {fetch-depth: 0, persist-credentials: false}
      - run: eval "${INSTALL:?set the repository variable BAILIFF_INSTALL}"
      # Install here whatever your checks need.
      - run: bailiff pins --trunk "$TRUNK"
