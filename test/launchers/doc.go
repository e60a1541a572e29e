// Package launchers tests Bailiff inside the real launchers, at the versions that package.json pins.
package launchers
