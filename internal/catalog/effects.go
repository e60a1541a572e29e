package catalog

// Effects is what the shell reader knows of a program.
type Effects struct {
	Out  Words `toml:"out"`  // the flags that name a file to write
	Into Words `toml:"into"` // the flags that name a folder to write in
	Code Words `toml:"code"` // the flags whose value is run by a shell
	Runs int   `toml:"runs"` // it runs the command that starts at this operand, counting from 1
}

// EffectsExample is what the shell reader should make of an example.
type EffectsExample struct{}

// Role is a kind of program.
type Role string

// The roles. Most programs have none.
const (
	Editor         Role = "editor"          // it writes what its caller tells it to: sed, cp, tee, patch
	Interpreter    Role = "interpreter"     // it runs the code that it is given: python, node, sh
	PackageManager Role = "package-manager" // it keeps manifests and lock files
	Generator      Role = "generator"       // it makes files from other files: a compiler, protoc
	Formatter      Role = "formatter"       // it tidies the files that it is given
)
