package catalog

// Dangers is what a program can destroy or reveal. docs/reference/protections.md says what is made of it.
//
// A program with no entry is still judged by the shape of its command line, so it needs one only where that would go wrong.
type Dangers struct {
	// Harms lists what the command does that no saved copy can undo.
	Harms []Harm `toml:"harms"`
	// Service says that it manages something remote, so that any subcommand that deletes counts.
	Service bool `toml:"service"`
	// Replaceable names the kinds of thing whose deletion through this service loses nothing.
	// With Harms, it holds the words that end the name of such a thing.
	Replaceable Words `toml:"replaceable"`
	// Harmless says that its arguments are text, files or packages, however alarming they sound.
	Harmless bool `toml:"harmless"`
	// Tasks says that its operands name a project's tasks, such as "db:drop".
	Tasks bool `toml:"tasks"`

	// Queries is what a database's client reads from its arguments, its input and the files that QueryFiles name.
	Queries    string `toml:"queries" oneof:"sql mysql mongo cypher redis"`
	QueryFiles Words  `toml:"query-files"`
	// Embedded says that the database is the file that the first operand names.
	Embedded bool `toml:"embedded"`
	// Settings are the project's files that say which database it works on.
	Settings Words `toml:"database-settings"`
	// TestSettings is the file that the environment "testing" needs. Without it, the framework silently uses the everyday database.
	TestSettings string `toml:"test-settings"`

	// Method holds the flags that give an HTTP request's method, or "operand" if the first operand does.
	Method Words `toml:"method"`
}

// Harm is one thing that a command does, and when it does it.
type Harm struct {
	Protection string `toml:"protection" oneof:"files remotes data infrastructure showing-secrets"`
	Would      string `toml:"would"` // to follow "This call would"

	If     Words `toml:"if"`     // only with one of these flags
	And    Words `toml:"and"`    // and one of these
	Unless Words `toml:"unless"` // and none of these
	// Operands holds patterns in small letters, with "*". An operand must fit one.
	Operands Words `toml:"operands"`
	// Bare says that it does so with no operands as well, or if Operands is empty, only then.
	Bare bool `toml:"bare"`
	// Arguments is like Operands, for any argument: a flag, its value or an operand.
	Arguments Words `toml:"arguments"`
	// After and UnlessAfter hold arguments that the same program must, or must not, have been given earlier in the line.
	After       Words `toml:"after"`
	UnlessAfter Words `toml:"unless-after"`
	// MadeBy names the program that makes what this one drops. It fails if that exists, so dropping it afterwards loses nothing.
	MadeBy string `toml:"made-by"`
	// Prints names a file of settings that the command prints. It counts only if that holds a credential.
	Prints string `toml:"prints"`
	// Device says that an argument must name a disk, and not an image file.
	Device bool `toml:"device"`
}

// HasDangers reports whether the entry says anything of a program's dangers.
func (d *Dangers) HasDangers() bool {
	return len(d.Harms) > 0 || d.Service || d.Harmless || d.Tasks || d.Queries != "" || d.Method != ""
}

// DangersExample is what the built-in protections should make of an example.
type DangersExample struct {
	// Held names the protection that holds it. An example of an entry with dangers that names none must run.
	Held string `toml:"held"`
}
