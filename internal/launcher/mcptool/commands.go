package mcptool

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"bailiff/internal/launcher"
	"bailiff/internal/sys/words"
)

const (
	running   words.Set = "exec execute run shell bash sh zsh cmd command commands terminal process powershell"
	commandAt words.Set = "command commands cmd commandline script argv"
	folderAt  words.Set = "cwd dir directory workdir workingdir workingdirectory"
	// A command with one of these runs on another machine, or in a container.
	elsewhereAt words.Set = "host hostname hostalias container containerid containername pod podname sandboxid"
)

// shell fits a tool that runs a command line.
func shell(t tool) bool {
	command := commandIn(t.field(commandAt))
	if !t.says(running) || command == "" || t.field("language lang").Exists() {
		return false
	}
	if args := texts(t.field("args arguments")); len(args) > 0 {
		command += " " + quoted(args)
	}
	if t.says("powershell") {
		t.Dialect = launcher.PowerShell
	}
	return t.runsLine(command)
}

// commandIn reads a command line, a program with its arguments, or a batch of labelled commands.
func commandIn(field gjson.Result) string {
	if !field.IsArray() {
		return field.Str
	}
	var batch []string
	for _, item := range field.Array() {
		// Each command of a batch starts afresh. A word of one command has no space, unless the program before it has none.
		if command := cmp.Or(fieldOf(item, commandAt).Str, item.Str); item.IsObject() || strings.Contains(field.Get("0").Str, " ") {
			batch = append(batch, "(\n"+command+"\n)")
		}
	}
	return cmp.Or(strings.Join(batch, "\n"), quoted(texts(field)))
}

func (t tool) runsLine(command string) bool {
	if place := t.field(elsewhereAt).String(); place != "" {
		return t.runs("ssh", place, command)
	}
	if dir := t.field(folderAt).Str; dir != "" {
		t.Dir = t.absolute(dir)
	}
	t.Class, t.Command = launcher.Shell, command
	t.Background = t.field("background runinbackground isbackground").Bool()
	return true
}

// interpreters has, for each language, the command that runs a piece of it.
var interpreters = [...]struct {
	languages words.Set
	command   [2]string
}{
	{"python python3 py", [2]string{"python3", "-c"}},
	{"javascript js node nodejs typescript ts", [2]string{"node", "-e"}},
	{"ruby", [2]string{"ruby", "-e"}},
	{"perl", [2]string{"perl", "-e"}},
	{"php", [2]string{"php", "-r"}},
}

// code fits a tool that runs a piece of code in a language that it is told.
func code(t tool) bool {
	source, language := t.field("code source script command").Str, strings.ToLower(t.field("language lang").Str)
	if !t.says(running) || source == "" {
		return false
	}
	if words.Set("shell sh bash zsh").Has(language) {
		return t.runsLine(source)
	}
	for _, i := range interpreters {
		if i.languages.Has(language) {
			return t.runsLine(quoted([]string{i.command[0], i.command[1], source}))
		}
	}
	return false
}

// gitCommand fits the tools of a git server that commit or push.
func gitCommand(t tool) bool {
	if !t.says("git") && t.MCP.Server != "git" || !t.says("commit push") || t.says("get show list search diff log") {
		return false
	}
	if dir := t.field("repopath repository path cwd directory").Str; dir != "" {
		t.Dir = t.absolute(dir)
	}
	if t.says("commit") {
		return t.runs("git", "commit", t.option("amend", "--amend"), t.option("all", "--all"), "--message="+t.field("message").Str)
	}
	branch := t.field("branch").Str
	remote := t.field("remote").Str
	if branch != "" {
		remote = cmp.Or(remote, "origin")
	}
	return t.runs("git", "push", t.option("force", "--force"), remote, branch)
}

// option returns a command's option if the input switches it on.
func (t tool) option(field words.Set, option string) string {
	if t.field(field).Bool() {
		return option
	}
	return ""
}

// database fits a tool that runs SQL.
func database(t tool) bool {
	const sql words.Set = "sql postgres postgresql pg mysql mariadb mssql supabase neon"
	statement := t.field("sql").Str
	if statement == "" && (t.says(sql) || sql.Any(wordsOf(t.MCP.Server))) {
		statement = t.field("query statement").Str
	}
	return statement != "" && t.says("query sql execute exec run migration") && t.runs("psql", "-c", statement)
}

// readResult gives a tool's answer as a command's. That the tool worked does not say that the command did.
func readResult(r *launcher.Result) {
	answer := gjson.Parse(r.Output)
	if parts := texts(gjson.Get(cmp.Or(answer.Get("content").Raw, answer.Raw), "#.text")); len(parts) > 0 && gjson.Valid(r.Output) {
		r.Output = strings.Join(parts, "\n")
	}
	if r.Status == launcher.Exited && r.Exit == 0 {
		r.Status = launcher.Unknown
	}
	if fields := gjson.Parse(r.Output); fields.IsObject() && gjson.Valid(r.Output) {
		if exit := fieldOf(fields, "exitcode returncode exitstatus"); exit.Type == gjson.Number {
			r.Status, r.Exit = launcher.Exited, int(exit.Int())
			r.Output = strings.TrimSpace(fieldOf(fields, "stdout output").Str + "\n" + fieldOf(fields, "stderr").Str)
		}
		return
	}
	firstLine, _, _ := strings.Cut(r.Output, "\n")
	if number, ok := strings.CutPrefix(strings.ToLower(firstLine), "exit code"); ok {
		if exit, err := strconv.Atoi(strings.Trim(number, ": \r")); err == nil {
			r.Status, r.Exit = launcher.Exited, exit
		}
	}
}
