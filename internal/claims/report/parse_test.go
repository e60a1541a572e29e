package report

import (
	"reflect"
	"strings"
	"testing"
)

func TestParseForms(t *testing.T) {
	want := Report{Done: []string{"a", "b"}, NotVerified: []string{"c"}, Helpers: []Work{{"h1", "relied-on", "it was right"}}}
	for _, text := range []string{
		`{"done":["a","b"],"not_done":[],"not_verified":["c"],"helpers":[{"id":"h1","outcome":"relied-on","reason":"it was right"}]}`,
		`{"Done":["a","b"],"notDone":"none","not verified":"c","helpers":[{"id":"h1","relied":true,"reason":"it was right"}]}`,
		"# Report\n## Done\n- a\n- b\n## Not done\nNone.\n## Not verified\n* c\n## Helpers\n- `h1`: relied on — it was right",
		"Here it is.\n```json\n{\"done\": [\"a\", \"b\"],\n\"not_verified\": [\"c\"], \"helpers\": [{\"id\":\"h1\",\"relied\":true,\"reason\":\"it was right\"}]}\n```",
		"```\nDone:\n-\u00a0a\n- b\nNot verified: c\nHelpers:\n- h1: relied on, it was right\n```",
		"**Done:** a\n- b\n\nNot verified: c\nHelpers:\n- h1: relied-on, it was right",
	} {
		if got, err := Parse(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s\n%+v, %v", text, got, err)
		}
	}
}

func TestParseRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"It is all done.":                       "none of the headings",
		"## Done\n- a\n## Caveats\n- b":         "unknown heading",
		`{"done":["a"]`:                         "not valid JSON",
		`{"done":[]}`:                           "no items",
		`{"done":["a"],"caveats":["b"]}`:        "unknown key",
		`{"helpers":[{"id":"h","reason":"r"}]}`: "needs one outcome",
		"Helpers:\n- h: redone":                 "needs a reason",
		`{"helpers":[{"id":"h","relied":true,"outcome":"redone","reason":"r"}]}`: "conflict",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), Shape) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("Done: a\nHelpers:\n- h: not used - x")
	f.Add(`{"done":{"a":[1,null]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if r, err := Parse(text); err == nil && r.Check() != nil {
			t.Fatalf("%+v was accepted", r)
		}
	})
}
