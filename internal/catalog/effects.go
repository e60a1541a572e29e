package catalog

// Effects is what the shell reader knows of a program. A program with no such
// entry is opaque: it may write anywhere.
type Effects struct {
	// Grammar names the code in package shell that reads the arguments, for a
	// program whose arguments are a language of their own. Most of the other fields then do not apply.
	Grammar string `toml:"grammar"`

	When     Words `toml:"when"`     // it writes, publishes or runs only with one of these flags
	Unless   Words `toml:"unless"`   // and not with one of these, nor with --help or --dry-run
	Opaque   bool  `toml:"opaque"`   // it may write more than its entry says
	Question bool  `toml:"question"` // it is as likely to fail as to succeed, like "cmp"

	Writing
	Reading
	Running
	Publishing
}

// Writing says which files a program changes.
type Writing struct {
	// Writes picks the operands that it changes. "here" is the working folder, whatever the operands.
	Writes Operands `toml:"writes" oneof:"nothing every first second last after-first after-second here"`
	// Change says what it does to them, if it does not set their content.
	Change    string `toml:"change" oneof:"remove attributes create"`
	OrHere    bool   `toml:"or-here"`   // without operands, it works on the working folder
	Recursive Words  `toml:"recursive"` // the flags that make it reach into folders
	Files     Words  `toml:"files"`     // given a folder, it may rewrite the files with these names
	Replaces  bool   `toml:"replaces"`  // it replaces a link, instead of writing through it
	Suffix    string `toml:"suffix"`    // what a compressor adds to a file's name

	Out      Words `toml:"out"`      // the flags that name a file to write
	Into     Words `toml:"into"`     // the flags that name a folder to write in
	Rewrites Words `toml:"rewrites"` // the files in the working folder that it rewrites, if they exist
	Adds     Words `toml:"adds"`     // the folders that it adds a file to, if the folder above exists
}

// Reading says which files a program reads, and what becomes of their contents.
type Reading struct {
	// Reads picks the operands that it reads. Without any, or for "-", it reads its standard input.
	Reads    Operands `toml:"reads" oneof:"nothing every first second last after-first but-last"`
	ReadFrom Words    `toml:"read-from"` // the flags that name more files to read in the same way
	// Passes says what it does with what it reads: prints it as lines or encoded
	// (or puts it in the file that it writes), prints a summary such as a count,
	// or sends it over the network. Otherwise it only uses it.
	Passes      string `toml:"passes" oneof:"contents encoded summary network"`
	SummaryWith Words  `toml:"summary-with"` // the flags with which it prints only a summary
	Uses        Words  `toml:"uses"`         // the flags that name a file which it only uses, such as a key
	Sends       Words  `toml:"sends"`        // the flags that name a file which it sends over the network
}

// Running says which commands a program runs.
type Running struct {
	Runs      int   `toml:"runs"`       // it runs the command that starts at this operand, counting from 1
	RunsAfter Words `toml:"runs-after"` // it runs all that follows one of these words
	RunsEach  bool  `toml:"runs-each"`  // it gives each operand to a shell
	Code      Words `toml:"code"`       // the flags whose value it gives to a shell
	// Joins says that it joins the command's words and gives them to a shell, as
	// ssh does. With no command, that shell reads the standard input.
	Joins  bool `toml:"joins"`
	Detach bool `toml:"detach"` // it does not wait for the command
	// TaskFiles holds the files that a task runner looks for, and TaskTable the table of its tasks if they are in TOML.
	TaskFiles Words  `toml:"task-files"`
	TaskTable string `toml:"task-table"`
	// Remote says that the command runs on another machine or in a container,
	// which the first operand names, or which is the service's own.
	Remote string `toml:"remote" oneof:"first service"`
}

// Publishing says what a program makes public.
type Publishing struct {
	Publishes string `toml:"publishes" oneof:"push deploy publish release"`
	Manifest  string `toml:"manifest"` // the file that names the package
	// Target holds the flags that say where a deploy goes. One that goes to a
	// place such as "staging" or "shop-dev" is not publishing.
	Target        Words `toml:"target"`
	TargetOperand bool  `toml:"target-operand"` // its operands say so too
}

// Operands picks some of a command's operands.
type Operands string

// Of returns the operands that are picked.
func (o Operands) Of(list []string) []string {
	n := len(list)
	switch {
	case o == "every":
		return list
	case o == "first" && n > 0:
		return list[:1]
	case o == "second" && n > 1:
		return list[1:2]
	case o == "last" && n > 1:
		return list[n-1:]
	case o == "but-last" && n > 1:
		return list[:n-1]
	case o == "after-first" && n > 1:
		return list[1:]
	case o == "after-second" && n > 2:
		return list[2:]
	}
	return nil
}

// EffectsExample is what the shell reader should make of an example.
type EffectsExample struct {
	// Effects is all that the line does, as in "writes a.txt; opaque". A failing test prints what was found.
	// If the line starts with the entry's first name, it is also tried with each of the others.
	Effects string `toml:"effects"`
	// Beside holds the files in the folder where it runs, by name, with their text.
	Beside map[string]string `toml:"beside"`
}
