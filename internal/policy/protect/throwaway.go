package protect

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/shell"
	"bailiff/internal/sys/files"
	"bailiff/internal/sys/words"
)

const (
	testWords       words.Set = "test tests testing testdb unittest pytest e2e ci tmp temp scratch throwaway shadow ephemeral fixture fixtures"
	productionWords words.Set = "prod production prd live"
	// localClusters begin the names of the clusters and emulators that run on a developer's own machine.
	localClusters words.Set = "kind-* k3d-* minikube docker-desktop rancher-desktop orbstack colima localstack"
)

func namesProduction(text string) bool { return productionWords.Any(wordsOf(text)) }

// namesTestData reports whether some names say "for tests", and none says "production".
func namesTestData(names []string) bool {
	forTests := func(name string) bool { return testWords.Any(wordsOf(strings.ReplaceAll(name, "e2e", "test"))) }
	return slices.ContainsFunc(names, forTests) && !slices.ContainsFunc(names, namesProduction)
}

// onTestData reports whether a command works on data that is kept for tests. It goes by the names
// around the command: its own arguments, those of what runs it, its settings, and the task that it is part of.
func (c *checker) onTestData(i int, args []string) bool {
	command := c.Effects.Commands[i]
	names := slices.Concat(args, c.environment(i), c.variables(), []string{command.Remote})
	if !filepath.IsAbs(command.Via) {
		names = append(names, wordsOf(command.Via)...)
	}
	for at := command.Parent; at >= 0; at = c.Effects.Commands[at].Parent {
		runner := c.Effects.Commands[at]
		names = append(names, runner.Args[:max(0, len(runner.Args)-len(command.Args))]...)
	}
	// A sentence is a query, and where a query or a dump is kept says nothing of the database.
	names = slices.DeleteFunc(names, func(name string) bool { return strings.Contains(name, " ") || isLocalFile(name) })
	return namesTestData(names)
}

// namesIn returns the arguments that may name a database. The name of a flag that takes a value does not.
func namesIn(options catalog.Options) []string {
	names := slices.Clone(options.Operands)
	for _, flag := range options.Flags {
		names = append(names, cmp.Or(flag.Value, flag.Name))
	}
	return names
}

// environment returns the variables that are set for a command, or for what runs it.
func (c *checker) environment(i int) (settings []string) {
	for ; i >= 0; i = c.Effects.Commands[i].Parent {
		settings = append(settings, c.Effects.Commands[i].Env...)
	}
	return settings
}

func isLocalFile(name string) bool {
	return filepath.IsAbs(name) || strings.HasSuffix(name, ".sql") || strings.Contains(name, "=/")
}

// variables returns the exports in the line, and the names of the variables that it uses: `psql "$TEST_DATABASE_URL"`.
func (c *checker) variables() (names []string) {
	previous := ""
	for word := range strings.FieldsSeq(c.Call.Command) {
		if previous == "export" {
			names = append(names, word)
		} else if _, name, found := strings.Cut(word, "$"); found && !strings.HasPrefix(name, "(") {
			names = append(names, name)
		}
		previous = word
	}
	return names
}

// onTestService is onTestData for a service, which may also be an emulator or a cluster on this machine.
func (c *checker) onTestService(i int) bool {
	command := c.Effects.Commands[i]
	local := func(arg string) bool {
		value := arg[strings.IndexByte(arg, '=')+1:]
		return value == "--local" || fitsAny(localClusters, value) || strings.Contains(value, "://") && isLocalHost(hostOf(value))
	}
	return c.onTestData(i, command.Args) || command.Remote == "" && slices.ContainsFunc(command.Args, local)
}

// namesOnlyReplaceable reports whether each operand is named as a thing that comes back by itself, such as shop_node_modules.
func namesOnlyReplaceable(call catalog.Call, options catalog.Options) bool {
	lasting := func(name string) bool {
		parts := wordsOf(name)
		return len(parts) == 0 || !hasNoun(call.Replaceable, parts[len(parts)-1])
	}
	return len(options.Operands) > 0 && !slices.ContainsFunc(options.Operands, lasting)
}

// madeEarlier reports whether command i runs only once maker has made the same thing in the same place.
func (c *checker) madeEarlier(i int, maker string) bool {
	target := func(command shell.Command) []string {
		args := slices.DeleteFunc(slices.Clone(command.Args), words.Set("--if-exists --force -f").Has)
		return slices.Concat(args, command.Env, []string{command.Remote})
	}
	command := c.Effects.Commands[i]
	for j, earlier := range c.Effects.Commands[:i] {
		if maker != "" && earlier.Program == maker && command.Follows(j) && slices.Equal(target(earlier), target(command)) {
			return shell.Known(strings.Join(command.Args, ""))
		}
	}
	return false
}

// lacksTestSettings reports a command that asks for the environment "testing" in a project that has no settings for it.
func (c *checker) lacksTestSettings(i int, call catalog.Call) bool {
	command := c.Effects.Commands[i]
	if call.TestSettings == "" || c.Past || command.Dir == "" {
		return false
	}
	given := " " + strings.Join(slices.Concat(call.Args, c.environment(i), c.variables()), " ")
	asksForTests := saysAny(given, " --env=testing", " --env testing", " APP_ENV=testing")
	namesDatabase := saysAny(given, " --database", " DB_")
	exists := func(name string) bool { return files.Stat(filepath.Join(command.Dir, name)).Exists() }
	return asksForTests && !namesDatabase && exists(".env") && !exists(call.TestSettings)
}

// maxSettings is the largest settings file that is read, in bytes.
const maxSettings = 256 << 10

// onSavedData reports whether a framework's database is a SQLite file, which undo saves with the project's other files.
func (c *checker) onSavedData(i int, settings words.Set) bool {
	command, lines := c.Effects.Commands[i], c.environment(i)
	if command.Remote != "" || slices.ContainsFunc(slices.Concat(command.Args, lines), namesProduction) {
		return false
	}
	if !c.Past && command.Dir != "" {
		for pattern := range settings.All() {
			lines = append(lines, settingsIn(filepath.Join(command.Dir, pattern))...)
		}
	}
	text := strings.ToLower(strings.Join(lines, "\n"))
	return saysAny(text, "sqlite", "url=file:", `url="file:`) &&
		!saysAny(text, "postgres", "pgsql", "mysql", "mariadb", "mongodb", "sqlserver", "libsql:", "turso")
}

// settingsIn returns the lines of the files that fit a pattern, without their comments.
func settingsIn(pattern string) (lines []string) {
	paths, _ := filepath.Glob(pattern) // a folder with a bracket in its name has no settings, and then the user is asked
	for _, path := range paths {
		data, _ := files.Read(path, maxSettings)
		for line := range strings.Lines(files.Text(data)) {
			line = strings.TrimSpace(line)
			if !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "//") {
				lines = append(lines, line)
			}
		}
	}
	return lines
}
