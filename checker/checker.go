// Package checker carries the ledger's second checker, which is written in
// Python from docs/reference/ledger.md alone, so that any install can run it.
package checker

import "embed"

// Source is the checker's files.
//
//go:embed *.py
var Source embed.FS

// Script is the one of them to run.
const Script = "ledger_check.py"
