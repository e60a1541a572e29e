#!/usr/bin/env bash
# The GitHub Action's work. Each part runs even if an earlier one fails, so that one run shows all that is wrong.
set -uo pipefail
here=$(dirname "$0")
work=$(mktemp -d "$RUNNER_TEMP/bailiff.XXXXXX")
status=0

# report FILTER FILE prints the annotations for some JSON, and adds it to the step's summary.
report() {
	jq -r -L "$here" "include \"report\"; $1_annotations" "$2" &&
		jq -r -L "$here" "include \"report\"; $1_summary" "$2" >>"$GITHUB_STEP_SUMMARY"
}

# fail TITLE reports what the latest command wrote to standard error.
fail() {
	status=1
	jq -Rs --arg title "$1" '{title: $title, message: rtrimstr("\n")}' "$work/error" >"$work/error.json"
	report error "$work/error.json"
}

# each FLAG LINES sets args to the flag with each line that is not empty.
each() {
	args=()
	while IFS= read -r line; do
		[[ $line =~ [^[:space:]] ]] && args+=("$1=${line%$'\r'}")
	done <<<"$2"
}

weakened_checks() {
	bailiff changes --base="$BASE" --check --json >"$work/changes.json" 2>"$work/error" || status=1
	if [ -s "$work/changes.json" ]; then
		report changes "$work/changes.json" || status=1
	else
		fail "Weakened checks"
	fi
}

evidence() {
	if [ -z "$STATEMENT" ]; then
		git fetch --quiet origin +refs/notes/bailiff:refs/notes/bailiff 2>/dev/null # most repositories have none
		git notes --ref=bailiff show 'HEAD^{tree}' >"$work/statement.json" 2>/dev/null && STATEMENT=$work/statement.json
	fi
	each --require "$REQUIRE"
	if [ -n "$STATEMENT" ]; then
		[ -n "$COURT_KEY" ] && args+=("--key=$COURT_KEY")
		[[ $STATEMENT == /* ]] || STATEMENT=./$STATEMENT
		bailiff verify ${args[@]+"${args[@]}"} "$STATEMENT" >"$work/evidence.md" 2>"$work/error"
	elif [ -n "$REQUIRE" ] || [ -d "${BAILIFF_HOME:-$HOME/.bailiff}/sessions" ]; then
		# With no statement, the only evidence is that of an agent that worked on this runner.
		bailiff attest --base="$BASE" ${args[@]+"${args[@]}"} >"$work/evidence.md" 2>"$work/error"
	else
		printf '### Evidence\n\nNo statement is about these files.\n' >"$work/evidence.md"
	fi || {
		grep '^FAILED' "$work/evidence.md" >>"$work/error"
		fail "Evidence"
	}
	printf '%s\n\n' "$(cat "$work/evidence.md")" >>"$GITHUB_STEP_SUMMARY"
}

pins() {
	local trunk=$BASE
	git rev-parse --quiet --verify "origin/$BASE^{commit}" >/dev/null && trunk=origin/$BASE
	# A branch that deletes the file is still held to the base's pins.
	git cat-file -e "$trunk:pins.toml" 2>/dev/null || [ -e "$(git rev-parse --show-toplevel)/pins.toml" ] || return 0
	each --approve "$APPROVE_PINS"
	bailiff pins --trunk="$trunk" --json ${args[@]+"${args[@]}"} >"$work/pins.json" 2>"$work/error" || status=1
	if [ -s "$work/pins.json" ]; then
		report pins "$work/pins.json" || status=1
	else
		fail "Pins"
	fi
}

weakened_checks
evidence
pins # last, since it runs the branch's own code
exit "$status"
