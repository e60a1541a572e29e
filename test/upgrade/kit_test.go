//go:build unix

package upgrade

import (
	"slices"
	"strconv"
	"testing"

	"github.com/tidwall/gjson"

	"bailiff/internal/team/release"
)

const firstVersion = "0.1.0"

// wantKept checks that all that the old JSON says, the new says too. A field that is named as changing has only to keep its type.
func wantKept(t *testing.T, where string, was, now gjson.Result, changing ...string) {
	t.Helper()
	switch {
	case was.IsArray() && len(was.Array()) == len(now.Array()):
		for i, item := range was.Array() {
			wantKept(t, where+"."+strconv.Itoa(i), item, now.Array()[i], changing...)
		}
	case was.IsObject():
		fields := now.Map()
		for key, value := range was.Map() {
			if !slices.Contains(changing, key) || value.Type != fields[key].Type {
				wantKept(t, where+"."+key, value, fields[key], changing...)
			}
		}
	case was.Str == firstVersion && now.Str == release.Version:
	case was.Raw != now.Raw:
		t.Errorf("%s was %s, and is %s", where, was.Raw, now.Raw)
	}
}
