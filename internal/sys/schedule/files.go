package schedule

import (
	"fmt"
	"html"
	"path/filepath"
	"strconv"
	"strings"

	"bailiff/internal/sys/plain"
)

// Files returns the files that the scheduler needs for the job, by path.
func (s System) Files(j Job) map[string]string {
	switch s {
	case Launchd:
		return map[string]string{j.plistPath(): plist(j)}
	case Systemd:
		unit := filepath.Join(j.User, ".config", "systemd", "user", Name)
		return map[string]string{unit + ".service": service(j), unit + ".timer": fmt.Sprintf(timer, minutes)}
	case Cron, TaskScheduler:
	}
	return nil
}

func (j Job) plistPath() string {
	return filepath.Join(j.User, "Library", "LaunchAgents", Name+".plist")
}
func (j Job) domain() string { return "gui/" + strconv.Itoa(j.UID) }

func spell(words []string, between string, quote func(string) string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word)
	}
	return strings.Join(quoted, between)
}

func plist(j Job) string {
	text := func(s string) string { return "<string>" + html.EscapeString(s) + "</string>" }
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key>
	%s
	<key>ProgramArguments</key>
	<array>
		%s
	</array>
	<key>EnvironmentVariables</key>
	<dict>
		<key>PATH</key>
		%s
	</dict>
	<key>StartInterval</key>
	<integer>%d</integer>
	<key>RunAtLoad</key>
	<true/>
</dict>
</plist>
`, text(Name), spell(j.Argv, "\n\t\t", text), text(j.Path), minutes*60)
}

func service(j Job) string {
	quote := func(s string) string {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%").Replace(s) + `"`
	}
	// Variables are expanded in a command's arguments, but not in its program.
	args := strings.ReplaceAll(spell(j.Argv[1:], " ", quote), "$", "$$")
	return fmt.Sprintf(`[Unit]
Description=Bailiff: take the steps that are due in matters

[Service]
Type=oneshot
Environment=%s
ExecStart=%s %s
`, quote("PATH="+j.Path), quote(j.Argv[0]), args)
}

const timer = `[Unit]
Description=Run Bailiff's runner every %[1]d minutes

[Timer]
OnCalendar=*:0/%[1]d

[Install]
WantedBy=timers.target
`

const cronMark = " # " + Name

func cronLine(j Job) string {
	command := "PATH=" + plain.Quote(j.Path) + " " + spell(j.Argv, " ", plain.Quote)
	// To cron, a bare percent sign ends the command.
	return fmt.Sprintf("*/%d * * * * %s >/dev/null 2>&1%s\n", minutes, strings.ReplaceAll(command, "%", `\%`), cronMark)
}

// task is the job for Task Scheduler. A repetition with no duration goes on for ever.
func task(j Job) string {
	return fmt.Sprintf(`<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
	<Triggers>
		<TimeTrigger>
			<Repetition><Interval>PT%dM</Interval></Repetition>
			<StartBoundary>2000-01-01T00:00:00</StartBoundary>
		</TimeTrigger>
	</Triggers>
	<Settings>
		<MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
		<DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
		<StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
		<StartWhenAvailable>true</StartWhenAvailable>
	</Settings>
	<Actions>
		<Exec>
			<Command>%s</Command>
			<Arguments>%s</Arguments>
		</Exec>
	</Actions>
</Task>
`, minutes, html.EscapeString(windowsLine(j.Argv[:1])), html.EscapeString(windowsLine(j.Argv[1:])))
}

func windowsLine(argv []string) string {
	return spell(argv, " ", func(s string) string {
		if strings.ContainsAny(s, " \t") { // a Windows path has no quotes in it
			return `"` + s + `"`
		}
		return s
	})
}
