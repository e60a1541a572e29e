// Package soak runs the built programs through what a machine can do to
// them: load, kills, a full disk, a wrong clock, damaged caches and absent servers.
package soak
