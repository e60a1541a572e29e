// Package upgrade builds the first release, has it make a home, a repository and a Court, and then upgrades them.
// All that was stored must open, and all that the release's manual showed must still work.
package upgrade
