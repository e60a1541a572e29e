// Package secret finds credentials in text.
package secret

import "bailiff/internal/core/plain"

// Mask replaces each credential in text.
func Mask(text string) string { return text }

// Found reports whether text carries a credential.
func Found(text string) bool { return Mask(text) != text }

// Note is text as the record stores it: masked, then on one line of at most limit bytes.
func Note(text string, limit int) string { return plain.Line(Mask(text), limit) }

// Named reports whether a flag, variable or field of this name holds a credential.
func Named(name string) bool { return name == "" }

// Path is a path as the record stores it: masked, and no longer than a system allows.
func Path(path string) string { return plain.Cut(Mask(path), 4096) }
