// Package modules lists the parts of the Court that live in packages of their
// own. Every Court, embedded or served, is opened with all of them.
package modules

import (
	"bailiff/internal/team/court"
	"bailiff/internal/team/court/export"
	"bailiff/internal/team/court/fleet"
	"bailiff/internal/team/court/matters"
	"bailiff/internal/team/court/releases"
)

// All returns the modules, in the order in which their tables are made.
func All() []court.Module {
	return []court.Module{matters.Module(), releases.Module(), fleet.Module(), export.Module()}
}
