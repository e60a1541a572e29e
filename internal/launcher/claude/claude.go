// Package claude is the adapter for one launcher.
package claude

import "bailiff/internal/launcher"

// Name identifies it.
const Name = launcher.ClaudeCode

// Spec describes it.
var Spec = Name.Spec()
