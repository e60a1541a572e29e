// Package windows holds the test that runs the Windows programs under Wine.
package windows
