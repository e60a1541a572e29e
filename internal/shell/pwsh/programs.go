package pwsh

import (
	"slices"
	"strings"

	"bailiff/internal/shell/lex"
	"bailiff/internal/sys/words"
)

// Start is how powershell.exe or pwsh is asked to start.
type Start struct {
	Code      string // to run, unless File or Input is set
	File      string
	Arguments []string // of the File
	Input     bool     // the code is the standard input
	Dir       string
}

// ReadStart sorts the arguments of powershell or pwsh.
func ReadStart(program string, args []string) (s Start) {
	for i := 0; i < len(args); i++ {
		flag, value := strings.ToLower(strings.TrimLeft(args[i], "-/")), lex.At(args, i+1)
		is := func(name string, least int) bool { return len(flag) >= least && strings.HasPrefix(name, flag) }
		switch isFlag := strings.HasPrefix(args[i], "-") || strings.LastIndexByte(args[i], '/') == 0 && !strings.Contains(flag, "."); {
		case !isFlag && program == "powershell":
			s.Code = strings.Join(args[i:], " ")
		case !isFlag:
			s.File, s.Arguments = args[i], args[i+1:]
		case args[i] == "-" || value == "-" && (is("command", 1) || is("file", 1)):
			s.Input = true
		case is("command", 1):
			s.Code = strings.Join(args[i+1:], " ")
		case flag == "cwa" || flag == "commandwithargs":
			s.Code = value
		case is("file", 1):
			s.File, s.Arguments = value, lex.From(args, i+2)
		case is("encodedcommand", 1) || flag == "ec":
			s.Code = Decode(value)
		case is("workingdirectory", 2) || flag == "wd":
			s.Dir = value
			i++
			continue
		case is("executionpolicy", 2) || is("windowstyle", 1) || is("outputformat", 1) || is("inputformat", 3) || is("configurationname", 6) ||
			is("settingsfile", 8) || words.Set("ep of if").Has(flag):
			i++
			continue
		default:
			continue
		}
		return s
	}
	s.Input = !words.Set("-v -version --version -h -help --help -?").Has(strings.ToLower(lex.At(args, 0)))
	return s
}

// CmdLine returns the command line that cmd.exe is asked to run, or false if it is given none.
func CmdLine(args []string) (string, bool) {
	at := slices.IndexFunc(args, func(arg string) bool { return words.Set("/c /k /r //c").Has(strings.ToLower(arg)) })
	if at < 0 {
		return "", false
	}
	rest := slices.Clone(args[at+1:])
	for i, arg := range rest {
		// The caller quotes an argument with a space. If the line starts with that quote, cmd takes it off again.
		if i > 0 && strings.Contains(arg, " ") && !strings.Contains(arg, `"`) {
			rest[i] = `"` + arg + `"`
		}
	}
	return strings.Join(rest, " "), true
}

// AsUnix returns the Unix command that does what one of Windows's own programs does, or nil.
func AsUnix(program string, args []string) []string {
	var switches, operands []string
	for _, arg := range args {
		if name, _, _ := strings.Cut(arg, ":"); strings.LastIndexByte(name, '/') == 0 {
			switches = append(switches, strings.ToLower(name))
		} else {
			operands = append(operands, Slashed(arg))
		}
	}
	has := func(names words.Set) bool { return names.Any(switches) }
	flag := func(names words.Set, unix string) []string {
		if has(names) {
			return []string{unix}
		}
		return nil
	}
	switch {
	case program == "findstr" && !has("/c /g") && len(operands) > 0:
		patterns := []string{"-e", strings.ReplaceAll(operands[0], " ", "|"), "--"}
		return slices.Concat([]string{"grep", "-E"}, flag("/i", "-i"), flag("/v", "-v"), flag("/m", "-l"), patterns, operands[1:])
	case len(operands) != 2 || has("/l"): // more operands name files to pick or to leave out, and /L only lists
		return nil
	case program == "robocopy" && has("/e /s /mir"):
		folders := []string{"--", strings.TrimSuffix(operands[0], "/") + "/", operands[1]}
		return slices.Concat([]string{"rsync", "-a"}, flag("/mir /purge", "--delete"), flag("/mov /move", "--remove-source-files"), folders)
	case program == "xcopy" && has("/e /s"):
		return []string{"rsync", "-a", "--", strings.TrimSuffix(operands[0], "/") + "/", operands[1]}
	case program == "xcopy":
		return []string{"cp", "--", operands[0], operands[1]}
	}
	return nil
}
