// Package formats tests that what a release stored stays readable, and fuzzes
// the small readers that have no fuzz test beside them. See docs/formats.md.
package formats
