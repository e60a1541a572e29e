package windows

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bailiff/internal/testkit"
)

// The user's name has a space and an apostrophe, as many do.
const (
	userName = "Ana O'Neil"
	user     = `C:\users\` + userName
	project  = user + `\my app`
	download = user + `\unpacked`
	bailiff  = user + `\.bailiff\bin\bailiff.exe`
)

// pc is a Windows machine: a Wine prefix that sees nothing of the real disk.
type pc struct {
	*testkit.Machine
	prefix string
}

// shim makes the one function that Go needs and Debian's Wine lacks.
const shim = `set -e
printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' > shim.def
echo .text | as -o empty.o
objcopy -O pe-x86-64 empty.o empty.obj
ld -m i386pep --shared -e 0 -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" shim.def empty.obj`

func newPC(t *testing.T) *pc {
	_, err := exec.LookPath("wine")
	testkit.Need(t, err == nil, "Wine")
	dir := t.TempDir()
	p := &pc{&testkit.Machine{T: t, Dir: dir}, filepath.Join(dir, "prefix")}
	p.Env = []string{
		"HOME=" + dir, "TMPDIR=" + dir, "USER=" + userName, "PATH=/usr/local/bin:/usr/bin:/bin", "LANG=C.UTF-8", "GIT_CONFIG_NOSYSTEM=1",
		"WINEPREFIX=" + p.prefix, "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml=;winemenubuilder.exe=d",
	}
	built := filepath.Join(testkit.Root(), ".build", "test-windows") + "/"
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", built, "./cmd/...", "./test/windows/testdata/pwsh")
	build.Dir, build.Env, build.Stderr = testkit.Root(), append(os.Environ(), "GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0"), os.Stderr
	testkit.Must(t, build.Start())

	// The server stays up between commands. Stopping it ends this prefix's programs, and no others.
	testkit.Must(t, os.Mkdir(p.prefix, 0o755))
	testkit.Must(t, p.Command(dir, "wineserver", "--persistent").Run())
	t.Cleanup(func() {
		_ = p.Command(dir, "wineserver", "--kill").Run() // it may have ended already
		testkit.Must(t, p.Command(dir, "wineserver", "--wait").Run())
	})
	testkit.Must(t, p.Command(dir, "wine", "wineboot", "--init").Run())
	p.Run(p.Command(dir, "sh", "-c", shim)).Want(0)
	testkit.Must(t, os.Remove(filepath.Join(p.prefix, "dosdevices", "z:")))

	testkit.Must(t, build.Wait())
	for name, to := range map[string]string{"bailiff.exe": download, "bailiff-hook.exe": download, "pwsh.exe": `C:\windows`} {
		data, err := os.ReadFile(built + name)
		testkit.Must(t, err)
		p.write(to+`\`+name, string(data))
	}
	return p
}

// path returns where a path on drive C: is on the real disk.
func (p *pc) path(name string) string {
	return filepath.Join(p.prefix, "drive_c", strings.ReplaceAll(name[len("C:"):], `\`, "/"))
}

func (p *pc) write(name, text string) {
	testkit.Must(p.T, os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	testkit.Must(p.T, os.WriteFile(p.path(name), []byte(text), 0o755))
}

// read returns a file's text, or "" if there is none.
func (p *pc) read(name string) string {
	data, _ := os.ReadFile(p.path(name))
	return string(data)
}

func (p *pc) command(input string, words ...string) *exec.Cmd {
	cmd := p.Command(p.path(project), "wine", words...)
	cmd.Stdin = strings.NewReader(input)
	cmd.WaitDelay = time.Second // Wine hands our pipes on to a program that is started in the background
	return cmd
}

// run runs a Windows program in the project.
func (p *pc) run(words ...string) testkit.Ran {
	p.T.Helper()
	return p.Run(p.command("", words...))
}

const parseEach = `
$parsed = [ordered]@{}
foreach ($line in [Console]::In.ReadToEnd() | ConvertFrom-Json) {
	$errors = $null
	$tree = [Management.Automation.Language.Parser]::ParseInput($line, [ref]$null, [ref]$errors)
	if (-not $errors) { $parsed[$line] = @($tree.EndBlock.Statements[0].PipelineElements[0].CommandElements.Value) }
}
ConvertTo-Json $parsed`

// parse returns the words that real PowerShell makes of each command line. A line that does not parse is left out.
func parse(t testing.TB, lines ...string) (parsed map[string][]string) {
	t.Helper()
	input, _ := json.Marshal(lines)
	cmd := testkit.PowerShell(t, "-Command", parseEach)
	cmd.Stdin = strings.NewReader(string(input))
	out, err := cmd.Output()
	testkit.Must(t, err)
	testkit.Must(t, json.Unmarshal(out, &parsed))
	return parsed
}
