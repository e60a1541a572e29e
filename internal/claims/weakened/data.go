package weakened

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"

	"bailiff/internal/session/entry"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/plain"
	"bailiff/internal/sys/words"
)

//go:embed languages.toml
var languagesTOML string

//go:embed settings.toml
var settingsTOML string

// knowledge is the two data files, which say what each field means.
type knowledge struct {
	Foreign, Prose, Snapshots, Fixtures globs
	TestFolders                         globs `toml:"test_folders"`
	Assertion                           struct {
		Exact, Partial, Vague, Expected, Failures                globs
		Truthy, Constants, Filler, Asserting, Raising, Opposites words.Set
	}
	Language  []*language
	Admission []admission

	TaskFiles      globs     `toml:"task_files"`
	ForgeFiles     globs     `toml:"forge_files"`
	NotRun         words.Set `toml:"not_run"`
	Idle           words.Set
	IgnoreFailure  patterns  `toml:"ignore_failure"`
	IgnoreStep     patterns  `toml:"ignore_step"`
	ExcludeOptions words.Set `toml:"exclude_options"`
	FloorOptions   words.Set `toml:"floor_options"`
	CeilingOptions words.Set `toml:"ceiling_options"`
	On             words.Set
	Built          globs
	Commands       map[entry.Act]patterns
	Setting        []setting
}

type language struct {
	Name       string
	Extensions words.Set
	Syntax     syntax
	Inline     bool  // tests stand in the same files as the code
	TestFiles  globs `toml:"test_files"`
	Discovered globs // the names of the files that a runner finds, if that is narrower

	Tests         patterns
	NotTests      words.Set `toml:"not_tests"`
	Suites        patterns  // the classes in which a runner finds tests, if not all
	Skip, Focus   patterns
	SkipFile      patterns `toml:"skip_file"`
	SkipComments  []string `toml:"skip_comments"`
	ExpectFailure patterns `toml:"expect_failure"`
	Assertions    patterns
	Guarded       patterns // these always fail, so the condition above them is the assertion
	Swallow       patterns
	Tables        patterns // a test with one of these runs over a table of cases

	Suppress     map[entry.Act][]string // comments that silence a line or a stretch
	SuppressFile map[entry.Act][]string `toml:"suppress_file"`
	SuppressCode map[entry.Act]patterns `toml:"suppress_code"`
}

type admission struct {
	Ways, Verbs words.Set
	Nouns       []string
}

type setting struct {
	Files globs
	Act   entry.Act
	Tools globs // the keys that are this act's, in a file that has others
	Rules []settingRule
}

type settingRule struct {
	Keys   globs
	Worse  string
	Values words.Set
}

// checkActs fixes the order in which maps by act are read.
var checkActs = [...]entry.Act{entry.ActTests, entry.ActLint, entry.ActTypes}

var (
	loadOnce sync.Once
	loaded   knowledge
)

// known reads the data on first use, so that a hook that compares nothing pays nothing.
func known() *knowledge {
	loadOnce.Do(func() {
		for name, text := range map[string]string{"languages.toml": languagesTOML, "settings.toml": settingsTOML} {
			err := files.Settings(name, text, &loaded)
			if err != nil {
				panic(err) // the files are built in, and every test reads them
			}
		}
	})
	return &loaded
}

// globs is a list of wildcard patterns. The data gives it as a list, or as one string with spaces.
type globs []string

// UnmarshalText implements encoding.TextUnmarshaler.
func (g *globs) UnmarshalText(text []byte) error {
	*g = strings.Fields(string(text))
	return nil
}

func (g globs) match(text string) bool {
	return slices.ContainsFunc(g, func(glob string) bool { return plain.Wildcard(glob, text) })
}

func (g globs) matchPath(file string) bool { return g.match("/" + file) }

func languageOf(file string) *language {
	extension := path.Ext(file)
	for _, l := range known().Language {
		if l.Extensions.Has(extension) {
			return l
		}
	}
	return nil
}

// finds reports whether a runner looks for tests in the file.
func (l *language) finds(file string) bool {
	if len(l.Discovered) > 0 {
		return l.Discovered.match(path.Base(file))
	}
	return l.Inline || l.TestFiles.matchPath(file)
}
