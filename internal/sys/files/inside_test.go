package files

import "testing"

func TestBelow(t *testing.T) {
	for _, c := range []struct {
		dir, path, rest string
		inside          bool
	}{
		{"/a", "/a", "", true},
		{"/a", "/a/b/c", "b/c", true},
		{"/a", "/ab", "", false},
		{"/a/b", "/a", "", false},
		{"/", "/a", "a", true},
		{"/", "/", "", true},
		{"src", "src/a.go", "a.go", true},
	} {
		if rest, inside := Below(c.dir, c.path); rest != c.rest || inside != c.inside {
			t.Errorf("Below(%q, %q) = %q, %v", c.dir, c.path, rest, inside)
		}
	}
}
