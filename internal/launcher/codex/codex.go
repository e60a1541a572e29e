// Package codex is the adapter for one launcher.
package codex

import "bailiff/internal/launcher"

// Name identifies it.
const Name = launcher.Codex

// Spec describes it.
var Spec = Name.Spec()
