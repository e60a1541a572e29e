package shell

// Options is the world that a command line is read against.
type Options struct {
	Dir      string   // where the command starts
	Home     string   // the user's home folder
	Wrappers []string // more programs that run their arguments, named by the operator
}

// Analyze reports what command would do.
func Analyze(command string, _ Options) *Effects {
	return &Effects{Opaque: []string{command}}
}
