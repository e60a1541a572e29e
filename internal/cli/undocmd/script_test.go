package undocmd_test

import (
	"testing"

	"bailiff/internal/testkit"
)

func TestScripts(t *testing.T) { testkit.Scripts(t) }
