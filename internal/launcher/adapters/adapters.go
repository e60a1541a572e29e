// Package adapters lists the launchers that Bailiff knows.
package adapters

import "bailiff/internal/launcher"

// All are the launchers that run hooks.
var All = launcher.Specs

// For returns the launcher of that name; nil if there is none.
func For(name launcher.Name) *launcher.Spec { return name.Spec() }

// Each of these goes to the event's own launcher.
var (
	Decode      = launcher.Decode
	Encode      = launcher.Encode
	Hears       = launcher.Hears
	Asks        = launcher.Asks
	Ended       = launcher.Ended
	LatestModel = launcher.LatestModel
)
