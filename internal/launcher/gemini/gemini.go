// Package gemini is the adapter for one launcher.
package gemini

import "bailiff/internal/launcher"

// Name identifies it.
const Name = launcher.Gemini

// Spec describes it.
var Spec = Name.Spec()
