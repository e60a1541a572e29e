#!/bin/sh
# Installs Bailiff in ~/.bailiff and joins the Court that served this script.
# Usage: sh install.sh [--yes] [--launchers LIST] [arguments for `bailiff join`, such as --invite TOKEN]
set -eu

court=@COURT@
court_key=@COURT_KEY@
release_key=@RELEASE_KEY@

expected() {
	case $1 in
	# @HASHES@
	*) echo "error: this Court has published nothing for ${1%/*}" >&2 && return 1 ;;
	esac
}

main() {
	yes='' launchers=''
	while [ $# -gt 0 ]; do
		case $1 in
		--yes) yes=--yes && shift ;;
		--launchers) launchers=--launchers=${2:?--launchers takes a list} && shift 2 ;;
		*) break ;;
		esac
	done
	case $(uname -m) in
	x86_64) processor=amd64 ;;
	aarch64) processor=arm64 ;;
	*) processor=$(uname -m) ;;
	esac
	platform=$(uname -s | tr '[:upper:]' '[:lower:]')-$processor

	dir=$(mktemp -d "$HOME/.bailiff-install.XXXXXX") # /tmp may not allow programs to run
	trap 'rm -rf "$dir"' EXIT
	for program in bailiff bailiff-hook; do
		want=$(expected "$platform/$program")
		curl -fsS --retry 3 -o "$dir/$program" "$court@FILES@$want"
		got=$(if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$dir/$program")
		[ "${got%% *}" = "$want" ] || { echo "error: $program is not the file that was published" >&2 && exit 1; }
		chmod 755 "$dir/$program"
	done

	left=0 # 5 means that init has said what is left for you to do
	"$dir/bailiff" init ${yes:+"$yes"} ${launchers:+"$launchers"} || left=$?
	[ "$left" = 0 ] || [ "$left" = 5 ] || exit "$left"
	"$HOME/.bailiff/bin/bailiff" join "$court" --court-key "$court_key" "$@"
	"$HOME/.bailiff/bin/bailiff" update --trust "$release_key"
	exit "$left"
}

# Nothing runs unless the whole script arrived.
main "$@"
