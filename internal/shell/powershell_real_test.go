//go:build linux

package shell

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"bailiff/internal/launcher"
)

// In these, ¶ is a path, § a path in quotes and ¢ a statement. Every path is relative and stays inside the folder.
var (
	powerShellCommands = []string{
		"Remove-Item ¶", "Remove-Item ¶ -Recurse -Force", "ri -r -fo ¶,¶", "DEL -LiteralPath ¶", "rm -rf ¶", "Remove-Item ¶ -Recurse -WhatIf",
		"Remove-Item ¶ -Recurse -Include *.log", "Remove-Item ¶ -Recurse -Exclude g", "Remove-Item -Path:¶ -WhatIf:$false -Rec", "rd ¶ -Recurse",
		"Set-Content ¶ x", "'y' | Set-Content -Path ¶", "Add-Content -Value z ¶", "Clear-Content ¶", "'y' | Out-File ¶ -Append", "echo y > ¶", "'y' >> ¶",
		"Get-Content top | Tee-Object ¶", "(Get-Content ¶) -replace 'x','y' | Set-Content ¶", "@'\ny\n'@ | Set-Content ¶", "Get-Item nothing 2> ¶",
		"Copy-Item ¶ ¶", "Copy-Item ¶ -Destination ¶ -Recurse -Force", "Move-Item ¶ ¶", "mi -Force -Dest ¶ ¶", "Rename-Item ¶ other",
		"New-Item ¶", "New-Item ¶ -ItemType Directory -Force", "ni -Force ¶ -Value y", "New-Item -Path ¶ -Name n -Type File", "md a/m",
		"Get-ChildItem ¶ | Remove-Item -Recurse", "gci ¶ -Recurse -File | ri", "gci -Recurse -Filter *.log | Remove-Item", "gci ¶ -Recurse -Include f | ri",
		"gci ¶ -Recurse | Remove-Item -Recurse", "gci ¶ -Exclude f | Remove-Item -Recurse", "gci -Directory | ? Name -eq b | Remove-Item -Recurse",
		"gci -Recurse -File | Where-Object { $_.Name -like 'f*' -and $_.Extension -ne '.log' } | ForEach-Object { Set-Content $_.FullName y }",
		"gci ¶ -File | % { $_.Delete() }", "gci ¶ -File | Rename-Item -NewName { $_.BaseName + '.old' }", "gci ¶ -File | Move-Item -Destination b",
		"gci ¶ -Depth 1 -File | select -ExpandProperty FullName | ri", "Get-Item ¶ | Remove-Item -Recurse", "§,§ | Remove-Item", "(gci ¶ -File).FullName | ri",
		"[IO.File]::WriteAllText(§, 'y')", "[System.IO.File]::Delete(§)", "[IO.Directory]::Delete(§, $true)", "[IO.File]::Copy(§, §, $true)",
		"Set-Location a", "Push-Location b; ni n; Pop-Location", "$v = §; Remove-Item $v", "$env:V = §; Set-Content \"$env:V.new\" y", "$d = 'a'; ri $d\\f",
		"Remove-Item (Join-Path a f)", "$l = @(); $l += §; $l += §; ri $l", "$h = @{ Path = §; Recurse = $true }; Remove-Item @h", "iex \"Remove-Item §\"",
		"Set-Content ('{0}/{1}' -f 'a', 'n') y", "Re`move-Item `\n  ¶", "& 'Remove-Item' ¶", "touch new", "sh -c 'rm top'", "& sed -i s/x/y/ a/f",
	}
	powerShellConstructs = []string{
		"¢", "¢; ¢", "¢\n¢", "if (Test-Path ¶) { ¢ } else { ¢ }", "if (-not (Test-Path ¶)) { ¢ }", "foreach ($i in §,§) { ¢; ri $i }", "function f { ¢ }; f",
		"function g($p, [switch]$k) { if ($k) { ¢ } else { ri $p } }; g ¶; g -k", "& { ¢ }; ¢", "try { ¢ } catch { ¢ } finally { ¢ }", "$x = $(¢); ¢",
		"switch ('b') { a { ¢ } b { ¢ } }", "for ($n = 0; $n -lt 2; $n++) { ¢ }", "ri top && $(¢) || $(¢)", "1..2 | % { ¢ }",
	}
	powerShellPaths = []string{
		"a", "b", `a\f`, "a/g", `.\b\f`, `a\sub`, `a\sub\f`, "top", "new", `b\new`, `a\*`, "*/f", "*.LOG", `a\*.log`, "with space", `.\a\`, "f", "s*", "*",
	}
)

func generatePowerShell(r *rand.Rand, depth int) string {
	templates := powerShellCommands
	if depth > 0 {
		templates = powerShellConstructs
	}
	var b strings.Builder
	for _, c := range templates[r.IntN(len(templates))] {
		switch path := powerShellPaths[r.IntN(len(powerShellPaths))]; {
		case c == '§':
			b.WriteString("'" + strings.ReplaceAll(path, `\`, "/") + "'") // on Linux, .NET takes a backslash for a letter
		case c == '¶' && strings.Contains(path, " "):
			b.WriteString(`"` + path + `"`)
		case c == '¶':
			b.WriteString(path)
		case c == '¢':
			b.WriteString(generatePowerShell(r, depth-1))
		default:
			b.WriteRune(c)
		}
	}
	return b.String()
}

// runEach has one PowerShell run each line in its own folder and its own scope, since starting one takes a third of a second.
const runEach = `
$ProgressPreference = 'SilentlyContinue'
foreach ($job in [Console]::In.ReadToEnd() | ConvertFrom-Json) {
	Set-Location -LiteralPath $job.Dir -ErrorAction Stop
	[Environment]::CurrentDirectory = $job.Dir
	$code = [scriptblock]::Create("trap { continue }` + "`n" + `" + $job.Line)
	try { & $code *> $null } catch {}
}`

// AgainstPowerShell checks that every file which real PowerShell changes was predicted, unless the line was called opaque.
// It is run by pwsh_test.go, which is outside the package because it imports testkit.
func AgainstPowerShell(t *testing.T, start func(args ...string) *exec.Cmd) {
	t.Parallel()
	type job struct {
		Dir, Line string
		effects   *Effects
		before    map[string]string
	}
	runs, _ := strconv.Atoi(os.Getenv("BAILIFF_TEST_RUNS"))
	runs = max(runs, 300)
	top, _ := filepath.EvalSymlinks(t.TempDir())
	var jobs []job
	for seed := range uint64(runs) {
		p := project{t, filepath.Join(top, fmt.Sprint(seed)), top}
		p.add(map[string]string{"a/f": "x\n", "a/g": "x\n", "a/x.log": "x\n", "a/sub/f": "x\n", "a/sub/y.log": "x\n", "b/f": "x\n", "top": "x\n", "z.log": "x\n", "with space": "x\n"})
		line := generatePowerShell(rand.New(rand.NewPCG(seed, 1)), int(seed%3))
		if e := p.analyzeFor(launcher.PowerShell, line); len(e.Opaque) == 0 {
			jobs = append(jobs, job{p.root, line, e, snapshot(p.root)})
		}
	}
	input, _ := json.Marshal(jobs)
	cmd := start("-Command", runEach+"; exit 0")
	cmd.Stdin = strings.NewReader(string(input))
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	changed := 0
	for _, j := range jobs {
		after := snapshot(j.Dir)
		for _, file := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(j.before)), maps.Keys(after))))) {
			if j.before[file] == after[file] {
				continue
			}
			changed++
			if !slices.ContainsFunc(j.effects.Writes, func(w Write) bool { return w.Covers(file) }) {
				t.Errorf("%q: missed %s", j.Line, file[len(top):])
			}
		}
	}
	t.Logf("%d lines, %d opaque, %d changes", runs, runs-len(jobs), changed)
	if len(jobs) < runs/2 || changed < runs/4 {
		t.Error("too little was predicted for the test to mean much")
	}
}

// StatusAgainstPowerShell checks that a line is said to speak for a program exactly if real PowerShell fails when the program does.
func StatusAgainstPowerShell(t *testing.T, start func(args ...string) *exec.Cmd) {
	t.Parallel()
	for _, line := range []string{
		"P 2>&1 | Select-Object -Last 1", "P | Select-Object -First 1", "P; Write-Host done", "P > $null; Get-Date; exit $LASTEXITCODE", "P && Write-Host ok",
		"P; if ($LASTEXITCODE -ne 0) { exit 1 }; Get-Date", "P; if (-not $?) { throw 'no' }; Get-Date", "& { P }", "$out = P", "P || Write-Host failed",
	} {
		line = strings.Replace(line, "P", "sh -c 'echo a; sleep 0.1; exit 3'", 1)
		e := Analyze(line, Options{Dir: "/app", FS: NoDisk{}, Dialect: launcher.PowerShell})
		decides := e.Commands[slices.IndexFunc(e.Commands, func(c Command) bool { return c.Program == "sh" })].Decides
		if fails := start("-Command", line).Run() != nil; fails != decides {
			t.Errorf("%s: the status speaks for the program: %v; the line fails: %v", line, decides, fails)
		}
	}
}
