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
