name: Bailiff
description: Find weakened checks, show the evidence for a branch, and run the pins.
inputs:
  base:
    description: The branch or commit to compare with. The default is the pull request's base, or else the default branch.
    default: ${{ github.base_ref || github.event.merge_group.base_sha || github.event.repository.default_branch }}
  require:
    description: Commands that must have passed on exactly these files, one on a line.
    default: ""
  statement:
    description: A file made by `bailiff attest -o`. The default is the git note on HEAD's tree under refs/notes/bailiff.
    default: ""
  court-key:
    description: The key of the Court that the statement must be lodged with.
    default: ""
  approve-pins:
    description: Pins whose removal or weakening has been approved, one on a line.
    default: ""
runs:
  using: composite
  steps:
    - name: Look for bailiff
      id: find
      shell: bash
      run: command -v bailiff >/dev/null || echo "missing=true" >>"$GITHUB_OUTPUT"
    - name: Install Go
      if: steps.find.outputs.missing
      uses: actions/setup-go@v5
      with:
        go-version: "1.26"
        cache: false
    - name: Build bailiff
      if: steps.find.outputs.missing
      shell: bash
      run: |
        CGO_ENABLED=0 go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/bailiff-bin/" ./cmd/bailiff
        echo "$RUNNER_TEMP/bailiff-bin" >>"$GITHUB_PATH"
    - name: Check the branch
      shell: bash
      # Inputs reach the script as variables, so that a branch's name is never read as code.
      env:
        BASE: ${{ inputs.base }}
        REQUIRE: ${{ inputs.require }}
        STATEMENT: ${{ inputs.statement }}
        COURT_KEY: ${{ inputs.court-key }}
        APPROVE_PINS: ${{ inputs.approve-pins }}
      run: bash "$GITHUB_ACTION_PATH/action/check.sh"
