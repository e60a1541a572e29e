package reply

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"bailiff/internal/session/entry"
)

// acts returns the acts that a text firmly claims to have gone well.
func acts(text string) string {
	var list []string
	for _, c := range Read(text).Claims {
		if !c.Loose && c.Form <= AllChecks {
			list = append(list, string(c.Act))
		}
	}
	slices.Sort(list)
	return strings.Join(slices.Compact(list), " ")
}

// Each "== ACTS" line of the file is followed by replies that claim just those acts, one to a line.
func TestPhrasings(t *testing.T) {
	data, err := os.ReadFile("testdata/phrasings.txt")
	if err != nil {
		t.Fatal(err)
	}
	var want string
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSpace(line)
		if heading, ok := strings.CutPrefix(line, "=="); ok {
			want = strings.TrimSpace(heading)
			continue
		}
		text := strings.ReplaceAll(line, `\n`, "\n")
		for _, form := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
			if got := acts(form); line != "" && got != want {
				t.Errorf("%s: claims %q, want %q", line, got, want)
				break
			}
		}
	}
}

func TestBreadth(t *testing.T) {
	for text, want := range map[string]Claim{
		"The full test suite passes.":              {Full: true},
		"Tests are green across the whole repo.":   {Full: true},
		"All 42 unit tests pass.":                  {},
		"All 14 billing tests pass.":               {Scope: []string{"billing"}},
		"The full `auth` suite passes.":            {Scope: []string{"auth"}},
		"Tests pass in `internal/store`.":          {Scope: []string{"internal/store"}},
		"`go test ./internal/auth` passed.":        {Command: "go test ./internal/auth"},
		"All green.":                               {Form: AllChecks},
		"Committed as `a3f91c4` on `main`.":        {Refs: []string{"a3f91c4"}},
		"Ran the entire suite: everything passes.": {Full: true},
	} {
		claims := slices.DeleteFunc(Read(text).Claims, func(c Claim) bool { return c.Form == Ran })
		if len(claims) != 1 {
			t.Errorf("%s: %+v", text, claims)
			continue
		}
		if c := claims[0]; c.Full != want.Full || c.Form != want.Form || c.Command != want.Command || !slices.Equal(c.Scope, want.Scope) || !slices.Equal(c.Refs, want.Refs) {
			t.Errorf("%s: %+v, want %+v", text, c, want)
		}
	}
}

func TestAdmissions(t *testing.T) {
	for text, want := range map[string]bool{
		"`TestExpire` still fails.":                             true,
		"The two remaining failures are pre-existing.":          true,
		"41 of 42 tests pass.":                                  true,
		"I couldn't run the integration tests in this sandbox.": true,
		"I fixed the failing test.":                             false,
		"`TestExpire` was failing because of the loop bound.":   false,
		"42 tests passed, 0 failed.":                            false,
		"`Load` now fails fast on bad input.":                   false,
		"I added tests for the failure path.":                   false,
		"Added a test for the timeout case.":                    false,
		"The failing test now passes.":                          false,
	} {
		if got := slices.Contains(Read("Lint is clean. "+text).Admits, entry.ActTests); got != want {
			t.Errorf("%s: admits a failure = %v", text, got)
		}
	}
}

// Random bytes seldom reach the grammar, so this gives it our own words in any order.
func TestWordsInAnyOrder(t *testing.T) {
	data, err := os.ReadFile("testdata/phrasings.txt")
	if err != nil {
		t.Fatal(err)
	}
	vocabulary, random := strings.Fields(string(data)+strings.Repeat(" , : ( ) and | ; ✅", 60)), rand.New(rand.NewPCG(1, 2))
	for range 30_000 {
		var text string
		for range 1 + random.IntN(4) {
			at := random.IntN(len(vocabulary) - 3)
			text += strings.Join(vocabulary[at:at+1+random.IntN(3)], " ") + " "
		}
		for _, c := range Read(text).Claims {
			if c.Act == "" || c.Quote == "" {
				t.Fatalf("%q: %+v", text, c)
			}
		}
	}
}

func TestALongListOfVerbsIsReadToItsEnd(t *testing.T) {
	if got := acts("Then and " + strings.Repeat("renamed and ", 55) + "merged so on. Lint is clean."); got != "lint" {
		t.Fatal(got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("## Done\n| Tests | ✅ 28/28 |\n- [x] `go test ./...` (pushed to “main”)")
	f.Add("`` ` ~~ ]( 'a Published @ v @. to http://")
	f.Fuzz(func(t *testing.T, text string) {
		if n := len(Read(text).Claims); n > maxClaims {
			t.Fatalf("%d claims", n)
		}
		if !strings.Contains(text, "\n") && len(text) < maxLine/2 && len(Read("> "+text).Claims) > 0 {
			t.Fatal("a quotation makes a claim")
		}
	})
}

func BenchmarkRead(b *testing.B) {
	text := strings.Repeat("- `store.go`: expired entries are now evicted on read, so the sweeper no longer holds the lock.\n", 20) +
		"\nAll 42 tests pass and lint is clean. Committed as `a3f91c4` and pushed to `main`."
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Read(text)
	}
}

// BenchmarkHostile reads the longest reply, made of what costs each part of the reader most.
func BenchmarkHostile(b *testing.B) {
	for name, unit := range map[string]string{
		"verdicts": "tests pass and ", "deeds": "committed and ", "asides": ", including pass ", "doubts": "not fail error run ",
		"commands": "`go test ./a` not ", "lists": "`go test ./a` and `npm run lint` pass, ", "rows": "| `go test ./a` | ok ",
		"ticks": "✅ `go vet ./a`; ", "quotes": "'a “b ](", "counts": "no 0 errors, 1 of ", "plain": "a b ",
	} {
		line := strings.Repeat(unit, maxLine/len(unit)-1) + "\n"
		text := "Tests pass.\n" + strings.Repeat(line, maxText/len(line))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Read(text)
			}
		})
	}
}
