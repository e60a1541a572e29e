package protect

import (
	"path/filepath"
	"slices"
	"strings"

	"bailiff/internal/catalog"
	"bailiff/internal/launcher/adapters"
	"bailiff/internal/shell"
	"bailiff/internal/sys/secret"
	"bailiff/internal/sys/words"
)

// rehearsals are the flags with which any program only says what it would do.
const rehearsals words.Set = "--dry-run --dryrun -dry-run --dry --what-if -WhatIf -whatif -wi --preview-only --pretend --simulate --plan --noop " +
	"--generate-cli-skeleton --help -help --version"

// command judges Effects.Commands[i] by its entry in the catalogue, and failing that by its shape.
func (c *checker) command(i int) {
	command := c.Effects.Commands[i]
	call, known := find(command.Program, command.Args)
	if command.Role == catalog.Interpreter {
		call, known = findScript(command.Args)
		if !known {
			return
		}
	}
	if adapters.ByProgram(command.Program) != nil {
		return // its arguments are a prompt, and its own calls come to the hook
	}
	if known && call.Harmless || !known && (command.Wrapper || command.Role != "") || c.rehearses(i) || asksHelp(command.Args) {
		return
	}
	if !known {
		c.wrappedRemoval(i)
		call = catalog.Call{Program: new(catalog.Program), Name: command.Program, Args: command.Args}
	}
	switch {
	case c.harms(i, call), len(call.Harms) > 0 && !call.Service && call.Queries == "":
	case call.Queries != "":
		c.client(i, call)
		if call.Service {
			c.shape(i, call)
		}
	case call.Method != "":
		c.request(i, call)
	case !command.Wrapper:
		c.shape(i, call)
	}
}

func find(program string, args []string) (catalog.Call, bool) {
	return catalog.Find(program, args, func(p *catalog.Program) bool { return p.HasDangers() })
}

// findScript finds the entry of the script that an interpreter is given: "python manage.py flush".
func findScript(args []string) (catalog.Call, bool) {
	at := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	if at < 0 || slices.Contains(args[:at], "-m") { // a module is a command of its own
		return catalog.Call{}, false
	}
	return find(filepath.Base(args[at]), args[at+1:])
}

// rehearses reports whether a command only says what it would do.
// The answer is kept, since it is asked for each of a command's files.
func (c *checker) rehearses(i int) bool {
	if c.rehearsing.after != i+1 {
		c.rehearsing.after, c.rehearsing.does = i+1, hasRehearsalFlag(c.commandAt(i).Args)
	}
	return c.rehearsing.does
}

func hasRehearsalFlag(args []string) bool {
	for _, arg := range args {
		flag, value, _ := strings.Cut(strings.Replace(arg, ":", "=", 1), "=") // PowerShell writes -WhatIf:$false
		if rehearsals.Has(flag) && !fitsAny("false none $false", value) {
			return true
		}
	}
	return false
}

// asksHelp reports the spellings of --help that only some programs know. To rm, "help" is a file.
func asksHelp(args []string) bool {
	return len(args) > 0 && (args[len(args)-1] == "-h" || args[len(args)-1] == "help" || args[0] == "help")
}

// harms notes the first of an entry's harms that the call does, and reports whether there is one.
func (c *checker) harms(i int, call catalog.Call) bool {
	if len(call.Harms) == 0 {
		return false
	}
	command, options := c.Effects.Commands[i], call.Options()
	at := slices.IndexFunc(call.Harms, func(harm catalog.Harm) bool { return does(harm, call, options) && c.isSetUp(i, harm) })
	if at < 0 {
		return false
	}
	switch harm := call.Harms[at]; {
	case harm.Protection == ShowingSecrets:
		c.reveals(i, harm.Would)
	case namesOnlyReplaceable(call, options), c.madeEarlier(i, harm.MadeBy):
	case harm.Protection == Data && c.onSavedData(i, call.Settings):
	case harm.Protection == Data && c.lacksTestSettings(i, call):
		c.loseBy(i, Data, harm.Would+" that .env names, since there is no "+call.TestSettings+", with "+quote(command.Line()))
	case harm.Protection == Data && c.onTestData(i, namesIn(options)):
	case harm.Protection == Infrastructure && c.onTestService(i):
	default:
		c.loseBy(i, harm.Protection, harm.Would+" with "+quote(command.Line()))
	}
	return true
}

// isSetUp reports whether the rest of the line, and the disk, are as a harm needs them.
func (c *checker) isSetUp(i int, harm catalog.Harm) bool {
	command := c.Effects.Commands[i]
	earlier := func(flags words.Set) bool {
		return slices.ContainsFunc(c.Effects.Commands[:i], func(e shell.Command) bool { return e.Program == command.Program && flags.Any(e.Args) })
	}
	if path := absolute(command.Dir, harm.Prints); harm.Prints != "" && len(secret.InFile(path, c.textOf(path, maxCredentialFile))) == 0 {
		return false
	}
	return (harm.After == "" || earlier(harm.After)) && !earlier(harm.UnlessAfter)
}

func does(harm catalog.Harm, call catalog.Call, options catalog.Options) bool {
	anyFits := func(patterns words.Set, args []string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return fitsAny(patterns, strings.ToLower(arg)) })
	}
	return (harm.If == "" || options.Has(harm.If)) &&
		(harm.And == "" || options.Has(harm.And)) &&
		!options.Has(harm.Unless) &&
		(harm.Operands == "" && !harm.Bare || harm.Bare && len(options.Operands) == 0 || anyFits(harm.Operands, options.Operands)) &&
		(harm.Arguments == "" || anyFits(harm.Arguments, call.Args)) &&
		(!harm.Device || slices.ContainsFunc(call.Args, namesDisk))
}

// namesDisk reports an argument such as /dev/sda1 or of=/dev/disk2.
func namesDisk(arg string) bool {
	_, value, _ := strings.Cut(arg, "=")
	return isDisk(arg) || isDisk(value)
}

// disks are the devices that hold file systems. A loop device or a RAM disk is someone's scratch space.
const disks words.Set = "/dev/sd* /dev/hd* /dev/vd* /dev/xvd* /dev/nvme* /dev/mmcblk* /dev/disk* /dev/rdisk* /dev/md* /dev/dm-* /dev/mapper/* " +
	"/dev/nbd* /dev/ada* /dev/da* /dev/vg* /dev/" + shell.Unknown + ` \\.\PhysicalDrive*`

func isDisk(path string) bool { return fitsAny(disks, path) }
